import io
import random
import struct

import pytest

from tests.formats.executorch.samples import NAMES, changed, program
from tests.support import verify
from tosa_verify import formats
from tosa_verify.errors import NotAGraphError, UnreadableError
from tosa_verify.formats.executorch import reader
from tosa_verify.formats.io.content import Content


def refusal(data):
    with pytest.raises(UnreadableError) as caught:
        formats.read(Content(io.BytesIO(data)))
    assert not isinstance(caught.value, NotAGraphError)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def with_header(name, offset, number):
    data = bytearray(program(name))
    struct.pack_into("<I", data, offset, number)
    return bytes(data)


@pytest.mark.parametrize("name", NAMES)
def test_a_truncated_program_is_refused_and_never_passed_over(name):
    data = program(name)
    for size in (*range(8, len(data), 28), *range(len(data) - 16, len(data))):
        assert "truncated" in refusal(data[:size])


DAMAGE = [
    (changed("int8", b"ET12", b"ET13"), "the format ET13, and only ET12"),
    (changed("int8", b"eh00", b"xh00"), "no header"),
    (with_header("int8", 12, 8), "extended header"),
    (with_header("int8", 24, 64), "extended header"),
    (with_header("int8", 16, 200), "truncated or damaged"),
    (changed("int8", b"\0TOSA\0", b"\0TOSB\0"), "in forward/partition[0], "),
    (changed("int8", b"tosa_spec", b"tosa_spex"), "no tosa_spec"),
    (changed("int8", b"TOSA-1.0+INT", b"./other.yaml"), "tosa_spec is not a target"),
    (changed("vgf", b"VGF1", b"VGFx"), "identifier of a VGF"),
    (changed("u85", b"--accelerator", b"--decelerator"), "name no NPU"),
    (changed("u85", b"vela_bin_stream", b"vela_bin_streak"), "do not lead"),
    (changed("u85", b"vela_end_stream", b"vela_end_streak"), "do not lead"),
    (changed("u85", b"weight_data\0\0\0\0\0\x10\x01", b"weight_data\0\0\0\0\0\x10\x7f"), "do not lead"),
    (changed("u85", b"weight_data", b"height_data"), "no weight_data"),
    (changed("u85", b"scratch_size", b"scratch_sign"), "no scratch_size"),
    (changed("u85", b"COP", b"CAP"), "commands"),
]


@pytest.mark.parametrize(("data", "words"), DAMAGE, ids=[words for _, words in DAMAGE])
def test_damage_is_named(data, words):
    assert words in refusal(data)


def test_a_header_without_the_size_of_the_segments_is_read():
    old = with_header("int8", 12, 24)
    assert verify(old).status == "pass"
    assert "truncated" in refusal(old[:-1])


@pytest.mark.parametrize(
    ("limit", "words"), [("MAX_PARTITIONS", "more partitions"), ("MAX_OPERATORS", "more operators")]
)
def test_the_limits_hold_for_all_partitions_together(limit, words, monkeypatch):
    monkeypatch.setattr(reader, limit, 2)
    assert verify(program("inline")).status == "pass"
    assert words in refusal(program("methods"))


@pytest.mark.parametrize("name", ["inline", "methods", "u55_cpu", "vgf"])
def test_changed_words_never_crash_or_lose_a_partition_in_silence(name):
    chooser, original, statuses = random.Random(name), program(name), set()
    members = len(verify(original).members)
    for _ in range(250):
        data = bytearray(original)
        word = chooser.choice([0, 1, 2**31, 2**32 - 1, chooser.randrange(len(data)), chooser.getrandbits(32)])
        struct.pack_into("<I", data, chooser.randrange(0, len(data) - 3, 4), word)
        report = verify(bytes(data))
        statuses.add(report.status)
        assert report.status != "pass" or len(report.members) == members or report.undecided
    assert "unreadable" in statuses
