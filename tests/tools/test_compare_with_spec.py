"""The comparison of the rules with a specification's XML notices what differs, on either side."""

from xml.etree.ElementTree import fromstring

import pytest

from tools.compare_with_spec import compare, unexplained

XML = """
<tosa>
  <levels><level name="8K" max_kernel="8192"/></levels>
  <operator>
    <name>FFT2D</name>
    <arguments>
      <argument category="input" name="input_real" type="tensor_t" shape="[N,H,W]" tensor-element-type="T_t">
        <levellimit value="H" limit="MAX_KERNEL"/><levellimit value="W" limit="MAX_KERNEL"/>
        <rank min="3" max="3"/><!-- of input_real -->
      </argument>
      <argument category="input" name="input_imag" type="tensor_t" shape="[N,H,W]" tensor-element-type="T_t">
        <rank min="3" max="3"/>
      </argument>
      <argument category="attribute" name="inverse" type="bool_t" shape="-" tensor-element-type="-"/>
      <argument category="attribute" name="local_bound" type="bool_t" shape="-" tensor-element-type="-"/>
      <argument category="output" name="output_real" type="tensor_t" shape="[N,H,W]" tensor-element-type="T_t">
        <rank min="3" max="3"/>
      </argument>
      <argument category="output" name="output_imag" type="tensor_t" shape="[N,H,W]" tensor-element-type="T_t">
        <rank min="3" max="3"/>
      </argument>
    </arguments>
    <types><type name="T_t"/></types>
    <typesupport T_t="fp32_t"><op_profile name="EXT-FFT"/></typesupport>
  </operator>
</tosa>
"""


def differences(xml):
    return compare(fromstring(xml), "1.0")


def test_an_operator_that_agrees_has_no_difference_and_one_that_is_missing_has():
    lines = differences(XML)
    assert [line for line in lines if line.startswith(("FFT2D", "operator FFT2D", "level 8K MAX_KERNEL"))] == []
    assert "operator ADD: the XML has nothing; the rules have it" in lines


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "fp32_t",
            "fp16_t",
            [
                "FFT2D row input_real=f16: the XML has EXT-FFT and PRO-FP; the rules have nothing",
                "FFT2D row input_real=f32: the XML has nothing; the rules have EXT-FFT and PRO-FP",
            ],
        ),
        ("EXT-FFT", "PRO-FP", ["FFT2D row input_real=f32: the XML has PRO-FP; the rules have EXT-FFT and PRO-FP"]),
        ('"3"/><!--', '"MAX_RANK"/><!--', ["FFT2D input_real rank: the XML has 3 or more; the rules have 3"]),
        (
            '"W" limit="MAX_KERNEL"',
            '"W" limit="MAX_STRIDE"',
            ["FFT2D limit on W: the XML has MAX_STRIDE; the rules have MAX_KERNEL"],
        ),
        ("8192", "4096", ["level 8K MAX_KERNEL: the XML has 4096; the rules have 8192"]),
        ("<!-- of input_real -->", "<ctc/>", ["FFT2D input_real constant: the XML has always; the rules have never"]),
    ],
)
def test_a_change_in_the_xml_is_reported(old, new, expected):
    before = differences(XML)
    assert [line for line in differences(XML.replace(old, new)) if line not in before] == expected


def test_a_listing_explains_just_as_many_differences_as_it_says():
    listed = [{"why": "meant", "differences": {"A row *": 2}}]
    assert unexplained(["A row i8", "A row i16", "B rank"], listed) == ["B rank"]
    assert unexplained([], listed) == ["listed 2 times but found 0: A row *"]
    assert unexplained(["A row i8", "A row i16", "A row i32"], listed) == ["listed 2 times but found 3: A row *"]
