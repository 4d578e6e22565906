"""The API takes modules, programs and tensors by what they can do. These stand-ins do what the real ones do."""

import io
from pathlib import Path
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest

import tosa_verify
from tests.graphs import FIXABLE, GOOD, NEEDS_BF16

DATA = Path(__file__).parent / "data"
BYTECODE = (DATA / "tflite" / "int8.mlirbc").read_bytes()


def module(**methods):
    return SimpleNamespace(operation=SimpleNamespace(**methods))


class Tensor:
    def __init__(self, array, dtype="float32", requires_grad=True, device="cuda"):
        self.array, self.dtype, self.requires_grad, self.device = array, f"torch.{dtype}", requires_grad, device
        self.shape = np.shape(array)

    def detach(self):
        return Tensor(self.array, self.dtype[6:], False, self.device)

    def cpu(self):
        if self.device == "meta":
            raise NotImplementedError("no data")
        return Tensor(self.array, self.dtype[6:], self.requires_grad, "cpu")

    def float(self):
        return Tensor(self.array, "float32", self.requires_grad, self.device)

    def numpy(self):
        assert (self.requires_grad, self.device, self.dtype) == (False, "cpu", "torch.float32")
        return np.float32(self.array)


def test_a_module_is_read_as_bytecode_and_never_printed():
    source = module(write_bytecode=lambda file: file.write(BYTECODE), get_asm=None)
    assert tosa_verify.verify(source) == tosa_verify.verify(BYTECODE, name="<module>")
    assert tosa_verify.requirements(source.operation).flags == tosa_verify.requirements(BYTECODE).flags
    inputs = [np.int8([[1, 2, 3, 4]])]
    assert np.array_equal(tosa_verify.run(source, inputs), tosa_verify.run(BYTECODE, inputs))
    assert tosa_verify.compare(source, source)
    assert tosa_verify.verify(BYTECODE, select="run", compare=source).comparisons


def test_a_modules_fixes_are_mlir_text_unless_another_format_is_named():
    source = module(write_bytecode=lambda file: file.write(BYTECODE))
    assert b"tosa.rescale" in tosa_verify.fix(source, unsafe=True).content
    assert tosa_verify.fix(source, unsafe=True, output="a.tosa")
    assert Path("a.tosa").read_bytes()[4:8] == b"TOSA"


def test_a_module_without_bytecode_is_printed_with_its_locations():
    source = module(get_asm=lambda enable_debug_info: enable_debug_info and FIXABLE)
    assert tosa_verify.fix(source).content == tosa_verify.fix(FIXABLE).content


def test_a_program_is_read_from_its_buffer_and_fixed_as_tosa():
    source = SimpleNamespace(buffer=(DATA / "executorch" / "int8.pte").read_bytes())
    assert tosa_verify.verify(source) == tosa_verify.verify(source.buffer, name="<program>")
    assert tosa_verify.fix(source).content[4:8] == b"TOSA"


@pytest.mark.parametrize("source", [None, 3, [GOOD], io.TextIOWrapper(io.BytesIO()), SimpleNamespace(operation="add")])
def test_any_other_object_is_refused_with_what_is_taken(source):
    message = f"type {type(source).__name__}; give a path, .* an MLIR module .* an ExecuTorch program"
    for function in (tosa_verify.verify, tosa_verify.fix, tosa_verify.requirements):
        with pytest.raises(tosa_verify.UsageError, match=message):
            function(source)
    with pytest.raises(tosa_verify.UsageError, match=message):
        tosa_verify.run(source, [])
    with pytest.raises(tosa_verify.UsageError, match=message):
        tosa_verify.compare(GOOD, source)


def test_tensors_may_need_gradients_and_be_bf16():
    (output,) = tosa_verify.run(NEEDS_BF16, [Tensor([1, -2, 3, -4], "bfloat16")])
    assert (output.dtype, output.tolist()) == (ml_dtypes.bfloat16, [1, 2, 3, 4])
    # An expected output keeps its type, which sets the tolerance.
    for dtype, passes in (("bfloat16", True), ("float32", False)):
        inputs = {"in0": Tensor([1, -2, 3, -4.01]), "out0": Tensor([1, 2, 3, 4], dtype)}
        assert tosa_verify.verify(GOOD, inputs=inputs).passed == passes


def test_what_is_no_list_of_tensors_with_data_is_refused():
    with pytest.raises(tosa_verify.UsageError, match=r"torch\.float32 cannot be read as an array: no data"):
        tosa_verify.run(GOOD, [Tensor([1, 2, 3, 4], device="meta")])
    for inputs in (Tensor([[1, 2, 3, 4]]), None):
        with pytest.raises(tosa_verify.RunError, match="in a list or a mapping"):
            tosa_verify.run(GOOD, inputs)
