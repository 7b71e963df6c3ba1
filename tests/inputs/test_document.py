"""What a parser delivers, and what it refuses."""

import pytest
from lxml import etree

from pipeline.inputs import document
from pipeline.inputs.document import Document, UnusableError, text_of, with_entities

DTD = '<!DOCTYPE r SYSTEM "absent.dtd">'
RUNAWAY = '<!ENTITY e0 "lol">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)
)


def root(text, encoding="utf-8"):
    return Document(text.encode(encoding)).root


def refusal(text):
    with pytest.raises(UnusableError) as caught:
        root(text)
    return caught.value


def test_comments_and_instructions_are_kept_and_split_no_text():
    parsed = Document(b"<?a 1?><!--b--><r>x<!--c-->y<?d?>z</r><!--e-->")
    assert [node.text for node in parsed.top_level()] == ["1", "b", "x", "e"]
    assert len(parsed.root) == 2
    assert text_of(parsed.root) == "xyz"


@pytest.mark.parametrize("doctype", ["", "<!DOCTYPE r>", "<!DOCTYPE r []>", DTD])
def test_a_doctype_is_noticed(doctype):
    parsed = Document(f"{doctype}<r><!-- <!DOCTYPE r> --></r>".encode())
    assert parsed.has_doctype is bool(doctype)
    assert parsed.doctype == doctype.replace(" []", "")


@pytest.mark.parametrize("external", ["", 'SYSTEM "absent.dtd"'])
def test_defaults_of_the_internal_subset_apply(external):
    subset = '[<!ATTLIST r a CDATA "1" b CDATA #FIXED "2" c CDATA "3" d CDATA #IMPLIED>]'
    assert root(f'<!DOCTYPE r {external} {subset}><r c="x"/>').attrib == dict(a="1", b="2", c="x")  # noqa: C408


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "doctype",
    [DTD, r'<!DOCTYPE r SYSTEM "C:\my dtd">', '<!DOCTYPE r [<!ENTITY % p SYSTEM "x.ent">%p;]>'],
)
def test_an_entity_of_the_dtd_reads_as_its_html_character(doctype, encoding):
    text = "&nbsp;" * 150 + "&eacute;&LT;&AMP;&percnt;&QUOT;&amp;nbsp;"
    parsed = root(f'{doctype}<r a="{text}">{text}<![CDATA[&copy;]]></r>', encoding)
    assert parsed.get("a") == "\xa0" * 150 + 'é<&%"&nbsp;'
    assert parsed.text == parsed.get("a") + "&copy;"


def test_any_other_entity_of_the_dtd_is_its_name():
    spellings = ["a&own;", "a&öther;", "a", "a&amp;own;", "aown"]
    parsed = [root(f'{DTD}<r k="{text}">{text}</r>') for text in spellings]
    assert len({each.text for each in parsed}) == len(spellings)
    assert all(each.get("k") == each.text for each in parsed)
    assert with_entities(etree.tostring(parsed[0], encoding=str)) == '<r k="a&own;">a&own;</r>'


def test_the_internal_subset_outranks_html():
    subset = '<!ENTITY % p SYSTEM "x.ent">%p;<!ENTITY nbsp "mine&mdash;">'
    assert root(f"<!DOCTYPE r [{subset}]><r>&nbsp;</r>").text == "mine—"


def test_an_entity_is_not_lost_behind_a_full_error_log():
    assert root(f"{DTD}<r>{'<x:a/>' * 150}&copy;</r>")[-1].tail == "©"


@pytest.mark.parametrize(
    "prolog", ["", "<!DOCTYPE r>", f'<?xml version="1.0" standalone="yes"?>{DTD}']
)
def test_an_entity_that_nothing_could_declare_is_malformed(prolog):
    assert "'nbsp' not defined" in str(refusal(f"{prolog}<r>&nbsp;</r>"))


@pytest.mark.parametrize(
    "subset",
    [
        '<!ATTLIST r v NMTOKEN "a b">',
        "<!ATTLIST r i ID #IMPLIED j ID #IMPLIED>",
        "<!ATTLIST r e (a|a) #IMPLIED xml:id CDATA #IMPLIED>",
        "<!ELEMENT r EMPTY><!ELEMENT r ANY>",
        '<!NOTATION n SYSTEM "a"><!NOTATION n SYSTEM "a">',
        "%undeclared;",
    ],
)
def test_an_invalid_document_is_usable(subset):
    body = '<r>x<a xml:id="1 2"/><a xml:id="1 2"/></r>'
    assert root(f'<!DOCTYPE r SYSTEM "absent.dtd" [{subset}]>{body}').text == "x"


def test_nothing_external_is_opened(tmp_path):
    dtd, text = tmp_path / "r.dtd", tmp_path / "text"
    dtd.write_text('<!ATTLIST r a CDATA "SECRET"><!ENTITY e "SECRET">')
    text.write_text("SECRET")
    for doctype in (f'SYSTEM "{dtd}"', f'[<!ENTITY % p SYSTEM "{dtd.as_uri()}">%p;]'):
        parsed = root(f"<!DOCTYPE r {doctype}><r>&e;</r>")
        assert (with_entities(parsed.text), parsed.attrib) == ("&e;", {})
    error = refusal(f'<!DOCTYPE r SYSTEM "{dtd}" [<!ENTITY e SYSTEM "{text}">]><r>&e;</r>')
    assert error.kind == "malformed"
    assert "never opened" in str(error)


def test_an_external_entity_is_not_silently_dropped():
    assert refusal('<!DOCTYPE r [<!ENTITY e SYSTEM "x#y">]><r>&e;</r>').kind == "malformed"


def test_a_dtd_is_not_blamed_for_a_fault_in_the_document():
    error = refusal(f"{DTD}\n<r><a></r>")
    assert (error.kind, error.line) == ("malformed", 2)
    assert "never opened" not in str(error)


@pytest.fixture(params=["this libxml2", "libxml2 2.9"])
def any_libxml2(request, monkeypatch):
    """Under `huge_tree`, 2.9 would expand a runaway entity until memory ran out."""
    if request.param == "libxml2 2.9":
        parse = document._parse

        def unlimited(data, huge, *entities):
            if huge and RUNAWAY.encode() in data:
                raise MemoryError
            return parse(data, huge, *entities)

        monkeypatch.setattr(document, "_HUGE_TREE_LIMITS_ENTITIES", False)
        monkeypatch.setattr(document, "_parse", unlimited)


@pytest.mark.parametrize(
    "body", ["<r>&e10;</r>", '<r a="&e10;"/>', "<r>" * 300 + "&e10;" + "</r>" * 300]
)
def test_a_runaway_entity_is_refused(any_libxml2, body):
    assert refusal(f"<!DOCTYPE r [{RUNAWAY}]>{body}").kind == "oversized"


def test_a_deep_document_is_read(any_libxml2):
    assert len(list(root(DTD + "<r>" * 900 + "&nbsp;" + "</r>" * 900).iter())) == 900


def test_the_usual_document_is_parsed_once(monkeypatch):
    calls = []
    parse = document._parse
    monkeypatch.setattr(document, "_parse", lambda *given: calls.append(1) or parse(*given))
    assert root(f"{DTD}<r>a &amp; b</r>").text == "a & b"
    assert calls == [1]
