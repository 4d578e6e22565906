"""Writes the TFLite models of this folder, each with an .npz of inputs and of the outputs that LiteRT gives for them.

Run it here, in an environment that has ai-edge-litert. The arrays have the names that LiteRT reports for the tensors.
"""

from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

random = np.random.default_rng(0)
Operator = schema.BuiltinOperator


def record(kind, **fields):
    made = kind()
    vars(made).update(fields)
    return made


class Model:
    def __init__(self):
        self.model = record(
            schema.ModelT, version=3, operatorCodes=[], subgraphs=[], buffers=[schema.BufferT()], signatureDefs=[]
        )

    def tensor(self, name, dtype, scale=None, zero_point=0, data=None, shape=(1, 4)):
        if data is not None:
            self.model.buffers.append(record(schema.BufferT, data=list(data.astype(dtype).tobytes())))
        tensors = self.model.subgraphs[-1].tensors
        tensors.append(record(schema.TensorT, name=name, shape=list(shape if data is None else data.shape)))
        tensors[-1].type = getattr(schema.TensorType, dtype.upper())
        tensors[-1].buffer = 0 if data is None else len(self.model.buffers) - 1
        tensors[-1].quantization = scale and record(
            schema.QuantizationParametersT, scale=[scale], zeroPoint=[zero_point]
        )
        return len(tensors) - 1

    def operator(self, code, inputs, output, **fields):
        codes = self.model.operatorCodes
        codes.append(record(schema.OperatorCodeT, builtinCode=code, deprecatedBuiltinCode=code))
        made = record(schema.OperatorT, opcodeIndex=len(codes) - 1, inputs=inputs, outputs=[output], **fields)
        self.model.subgraphs[-1].operators.append(made)
        return output

    def dense(self, signature, edges, scale=0.5):
        """Adds a signature with one int8 layer, which takes and gives arrays of the type `edges`."""
        graph = record(schema.SubGraphT, name=signature, tensors=[], operators=[])
        self.model.subgraphs.append(graph)
        taken, given = {"int8": [(scale, 3), (0.25, -5)], "uint8": [(scale, 131), (0.25, 123)]}.get(edges, [(), ()])
        x = first = self.tensor(f"{signature}_audio:0", edges, *taken)
        if edges != "int8":
            x = self.operator(Operator.QUANTIZE, [x], self.tensor("quantized", "int8", scale, 3))
        weights = self.tensor("weights", "int8", 0.002, data=random.integers(-127, 128, (4, 4)))
        bias = self.tensor("bias", "int32", scale * 0.002, data=random.integers(-999, 999, 4))
        last = f"{signature}_call:0"
        y = self.operator(
            Operator.FULLY_CONNECTED,
            [x, weights, bias],
            self.tensor(last if edges == "int8" else "model/dense", "int8", 0.25, -5),
            builtinOptionsType=schema.BuiltinOptions.FullyConnectedOptions,
            builtinOptions=schema.FullyConnectedOptionsT(),
        )
        if edges != "int8":
            code = Operator.QUANTIZE if edges == "uint8" else Operator.DEQUANTIZE
            y = self.operator(code, [y], self.tensor(last, edges, *given))
        graph.inputs, graph.outputs = [first], [y]
        self.model.signatureDefs.append(
            record(
                schema.SignatureDefT,
                signatureKey=signature,
                subgraphIndex=len(self.model.subgraphs) - 1,
                inputs=[record(schema.TensorMapT, name="audio", tensorIndex=first)],
                outputs=[record(schema.TensorMapT, name="scores", tensorIndex=y)],
            )
        )
        return self

    def save(self, stem):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        Path(f"{stem}.tflite").write_bytes(builder.Output())

    def save_with_arrays(self, stem):
        self.save(stem)
        interpreter = Interpreter(f"{stem}.tflite", experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
        runner = interpreter.get_signature_runner(list(interpreter.get_signature_list())[-1])
        taken, given = runner.get_input_details()["audio"], runner.get_output_details()["scores"]
        audio = random.uniform(-60, 60, (16, 1, 4)) + (128 if taken["dtype"] == np.uint8 else 0)
        audio = audio.astype(taken["dtype"])
        scores = np.stack([runner(audio=each)["scores"] for each in audio])
        np.savez(stem, **{taken["name"]: audio, given["name"]: scores})


for edges in ("int8", "uint8", "float32"):
    Model().dense("serving_default", edges).save_with_arrays(edges)
Model().dense("encode", "int8").dense("score", "int8", scale=0.125).save_with_arrays("two_signatures")

compiled = Model().dense("serving_default", "int8")
compiled.model.operatorCodes[0] = record(
    schema.OperatorCodeT, builtinCode=Operator.CUSTOM, deprecatedBuiltinCode=Operator.CUSTOM, customCode="ethos-u"
)
compiled.save("compiled")

invalid = Model().dense("serving_default", "int8")
invalid.model.operatorCodes[0].builtinCode = invalid.model.operatorCodes[0].deprecatedBuiltinCode = Operator.SOFTMAX
invalid.save("invalid")
