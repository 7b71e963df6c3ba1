"""Each rule of docs/causes.md, as a small pair and the ids that it must give."""

# ruff: noqa: E501  (a case is one line)

import json

import pytest

import pipeline
from pipeline.align import pair_facts
from tests.projects import SHARED

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


def ids(expected, actual):
    return " ".join(cause["id"] for cause in pipeline.diff(expected.encode(), actual.encode()))


def rows(table):
    """A case a line: expected | actual | ids. A tilde is a line break."""
    lines = [line.strip() for line in table.strip().splitlines()]
    return [[part.strip().replace("~", "\n") for part in line.split("|")] for line in lines]


@pytest.mark.parametrize(
    ("expected", "actual"),
    rows("""
    <?xml version="1.0"?><r a='1' b='2'/> | <r b="2" a="1"></r>
    <r><![CDATA[<é>]]></r> | <r>&lt;&#233;></r>
    <r>~<a>~<![CDATA[x]]></a>~</r> | <r><a>~x</a></r>
    <p:r xmlns:p="u" p:a="1"><p:c/></p:r> | <r xmlns="u" xmlns:q="u" q:a="1"><q:c/></r>
    <r xmlns="u"><c xmlns="v"><d/></c><d/></r> | <a:r xmlns:a="u" xmlns:b="v"><b:c><b:d/></b:c><a:d/></a:r>
    <r xmlns:a="u" xmlns:b="v"><a:x b:k="1"/></r> | <r xmlns:b="u" xmlns:a="v"><b:x a:k="1"/></r>
    <r xmlns:unused="u"/> | <r/>
    <r xmlns:p="u"><a>see p:x="1" here</a></r> | <r xmlns:p="u" xmlns:q="v"><a>see p:x="1" here</a></r>
    <r>~  <c>~  </c>~</r> | <r><c/></r>
    <r><a/> <b/></r> | <r><a/>~<b/></r>
    <r><a/> <b/></r> | <r><a/>   <b/></r>
    <r><a/>&#13;<b/></r> | <r><a/><b/></r>
    <r><p>x<b/></p><q>~<b/>~</q></r> | <r><p>x<b/></p><q><b/></q></r>
    <!DOCTYPE r [<!ENTITY e "<c>x</c>">]><r>&e;</r> | <!DOCTYPE r><r><c>x</c></r>
    <r a="x~y"/> | <r a="x y"/>
    <r xml:space="preserve"><c xml:space="default">~</c></r> | <r xml:space="preserve"><c xml:space="default"/></r>
    <r x:a="1"><c xml:id="i"/><c xml:id="i"/></r> | <r x:a="1" ><c xml:id="i"/><c xml:id="i"/></r>
    <r><!--a--><x/><!--b--><?p q?></r> | <r><?p q?><!--b--><!--a--><x/></r>
    <!--a--><r>x<!--b-->y</r> | <r>xy<!--b--></r><!--a-->
    <r xmlns:h="u" m="h:p/h:b[@h:c]/child::h:d"/> | <r xmlns:g="u" m="g:p/g:b[@g:c]/child::g:d"/>
    <r xmlns:h="u"><code>h:Server</code></r> | <r><code xmlns:g="u">g:Server</code></r>
    <r xmlns:h="u" xmlns:mc="m" mc:Ignorable="h"/> | <r xmlns:g="u" xmlns:c="m" c:Ignorable="g"/>
    <r xmlns:h="u"><c Requires="h"/></r> | <r><c xmlns:g="u" Requires="g"/></r>
    <r><a xmlns:h="u"/><b t="h:x"/></r> | <r><a/><b t="h:x"/></r>
    <r xmlns:http="u" xmlns:b="v" a="http://a.b:80/ urn:b:c"/> | <r a="http://a.b:80/ urn:b:c"/>
    <r xmlns:h="u"><!--h:x--></r> | <r><!--h:x--></r>
    <r xmlns:a="u" xmlns:b="u" t="a:x"/> | <r xmlns:a="u" xmlns:b="u" t="b:x"/>
    """),
)
def test_what_is_ignored(expected, actual):
    assert ids(expected, actual) == ids(actual, expected) == ""


BLANKS_AND_NOTES = """
    <r><a/> <b/></r> | <r><a/><b/></r> | value:/r
    <r><a>1</a><b>2</b></r> | <r><a>1</a> <b>2</b></r> | value:/r
    <r> <a>1</a> </r> | <r><a>1</a></r> | blanks:/r
    <r><c> </c></r> | <r><c/></r> | value:r/c
    <r><c/></r> | <r><c> </c></r> | blanks:r/c
    <r><p>x<b/></p><p>~<b>y</b>~</p></r> | <r><p>x<b/></p><p><b>y</b></p></r> | blanks:r/p
    <r><p><b>x</b>~<b>y</b></p><p><b/>z</p></r> | <r><p><b>x</b><b>y</b></p><p><b/>z</p></r> | value:r/p
    <r><p><b>x</b><b>y</b></p></r> | <r><p>~<b>x</b>~<b>y</b>~</p></r> |
    <r xml:space="preserve">~<c/></r> | <r xml:space="preserve"><c/></r> | value:/r
    <r xml:space="preserve"><c>a  b</c></r> | <r xml:space="preserve"><c>a b</c></r> | value:r/c
    <r xml:space="preserve">~<c/></r> | <r>~<c/></r> | drop:/r@xml:space
    <r>~<c/></r> | <r xml:space="preserve"><c/></r> | add:/r@xml:space
    <r a="x  y">a~  b </r> | <r a=" x y">a b</r> | blanks:/r blanks:/r@a
    <r>a b</r> | <r>ab</r> | value:/r
    <p>a  <b>x</b>~c</p> | <p>a <b>x</b> c</p> | blanks:/p
    <p>a <b>x</b></p> | <p>a<b>x</b></p> | value:/p
    <p>a <b> x</b></p> | <p>a<b> x</b></p> | blanks:/p
    <p>a <b> x</b></p> | <p>a <b>x</b></p> | blanks:p/b
    <p>a<b> x</b></p> | <p>a<b>x</b></p> | value:p/b
    <p><b><i>x </i></b>y</p> | <p><b><i>x</i></b>y</p> | value:b/i
    <r><a>x </a><b>y</b></r> | <r><a>x</a><b>y</b></r> | blanks:r/a
    <r>x<a/>y</r> | <r>xy<a/></r> | value:/r
    <r>x<a/>y</r> | <r>xy</r> | drop:r/a
    <r>1.0<a/></r> | <r>1<a/></r> | respell:/r
    <r>~<a/>~</r> | <r>~<a/>x</r> | value:/r
    <r><!--a--></r> | <r><!-- a --></r> | value:r/#comment
    <r><?p 1.0?></r> | <r><?p 1?><?q?></r> | add:r/?q value:r/?p
    <r><!--a--><!--b--></r> | <r><!--b--></r> | drop:r/#comment
    <r><a><!--text--></a><b/></r> | <r><a/><b><!--text--></b></r> | add:b/#comment drop:a/#comment
    <r><a><!--c--></a></r> | <r/> | drop:r/a
    <r>~<!--c-->~<a/>~</r> | <r>~<a/>~</r> | drop:r/#comment
    <r><a>~<!--c-->x</a></r> | <r><a><!--c-->x</a></r> | blanks:r/a
    <r><p>x<!--c--></p><p>~<b/></p></r> | <r><p>x<!--c--></p><p><b/></p></r> |
    <?xml-stylesheet href="a"?><r/> | <r/> | drop:/?xml-stylesheet
    <!DOCTYPE r><r/> | <r/> | drop:/#doctype
    <r/> | <!DOCTYPE r><r/> |
    <!DOCTYPE r SYSTEM "a"><r/> | <!DOCTYPE r SYSTEM "b"><r/> |
"""
PREFIXES = f"""
    <r a="dc:title"/> | <r xmlns:dc="u" a="dc:title"/> |
    <r xmlns:h="u" m="h:p/h:b"/> | <r m="h:p/h:b"/> | value:/r@m
    <r xmlns:h="u" m="last()-h:f()" n="a-h:f"/> | <r m="last()-h:f()" n="a-h:f"/> | value:/r@m
    <r xmlns:h="u" result-prefix="h"/> | <r result-prefix="h"/> | value:/r@result-prefix
    <r xmlns:h="u" m="h:p"/> | <r xmlns:h="v" m="h:p"/> | value:/r@m
    <r xmlns:h="u"><a t="h:x"/><a t="h:y"/><a t="h:z"/></r> | <r xmlns:g="u"><a t="g:y"/><a t="g:z"/></r> | drop:r/a
    <r xmlns:h="u"><a t="h:x"/><a t="h:y"/></r> | <r xmlns:g="u"><a t="g:y"/><a t="g:x"/></r> | shuffle:r/a
    <r xmlns:h="u"><a t="h:x"/></r> | <r xmlns:g="u"><w><a t="g:x"/></w></r> | wrap:r/w
    <r xmlns:h="u" xmlns:g="v"><a t="h:x"/><a t="g:x"/></r> | <r xmlns:n="v"><a t="n:x"/></r> | drop:r/a
    <r xmlns:h="u" xmlns:g="v"><a t="h:x"/><a t="g:x"/></r> | <r xmlns:h="u" xmlns:g="v"><a t="g:x"/><a t="h:x"/></r> | shuffle:r/a
    <r xmlns:h="u" m="h:*"/> | <r xmlns:g="u" m="h:*"/> | value:/r@m
    <r xmlns:h="u" m="h:p"/> | <r xmlns:g="u" m="g:q"/> | value:/r@m
    <h:r xmlns:h="u"><h:e type="h:t"/></h:r> | <g:r xmlns:g="u"><g:e type="h:t"/></g:r> | value:h:r/h:e@type
    <r xmlns:h="u"><c>h:Server</c></r> | <r><c>h:Server</c></r> | value:r/c
    <r xmlns:h="u"><c>h:x<b/></c></r> | <r><c>h:x<b/></c></r> | value:r/c
    <r xmlns:h="u"><a/><b t="h:x"/></r> | <r><a xmlns:h="u"/><b t="h:x"/></r> | value:r/b@t
    <r xmlns:h="u" exclude-result-prefixes="#default h"/> | <r exclude-result-prefixes="#default h"/> | value:/r@exclude-result-prefixes
    <r xmlns:h="u"><c Requires="h" n="h"/></r> | <r><c Requires="h" n="h"/></r> | value:r/c@Requires
    <r {XSI} xmlns:h="u" xsi:type="h:t"/> | <r xmlns:h="u"/> | drop:/r@xsi:type
    <r xmlns:p="u"><p:c p:a="1"/></r> | <r xmlns:q="u"><q:c/><q:d/></r> | add:r/p:d drop:r/p:c@p:a
"""
RENAMES = """
    <a><c>1</c></a> | <b><c>1</c></b> | rename:/a
    <a/> | <b/> | add:/b drop:/a
    <r><a>a long~  text</a></r> | <r><b>a long text</b></r> | blanks:r/a rename:r/a
    <r><i>0</i><i>0</i><i>0</i></r> | <r><j>0</j><i>0</i><i>0</i></r> | rename:r/i
    <r><i>same</i><i>same</i><i>same</i></r> | <r><i>same</i><j>same</j><i>same</i></r> | rename:r/i
    <r><j>0</j><i>0</i><i>0</i></r> | <r><i>0</i><i>0</i><i>0</i></r> | rename:r/j
    <r><b><x>one</x></b><b><x>two</x></b><b><x>six</x></b></r> | <r><b><y>two</y></b><b><y>six</y></b></r> | drop:r/b rename:b/x
    <r><b id="1"/><b id="2"/><b id="3"/></r> | <r><b><id>1</id></b><b><id>3</id></b></r> | drop:r/b rename:r/b@id
    <r><b id="1"/><b id="2"/></r> | <r><b><id>2</id></b><b><id>1</id></b></r> | rename:r/b@id shuffle:r/b
    <r><b><k>a</k><k>b</k><k>c</k></b></r> | <r><b k="b"/></r> | drop:b/k rename:b/k
    <r><a/></r> | <r><b/></r> | add:r/b drop:r/a
    <r><a>1</a><k/></r> | <r><b>1</b><k/></r> | rename:r/a
    <r><a>1</a><k/></r> | <r><k/><b>1</b></r> | add:r/b drop:r/a
    <r><a>a long text</a><k/></r> | <r><k/><b>a long text</b></r> | rename:r/a reorder:/r
    <r><a n="1">a long text</a></r> | <r><b>a long text</b></r> | drop:r/a@n rename:r/a
    <r><a><x>1</x><y>2</y></a></r> | <r><b><x>3</x><y>4</y></b></r> | add:r/b drop:r/a
    <r><a n="2"><x>113</x></a></r> | <r><b><y>113</y></b></r> | add:r/b drop:r/a
    <r><d><x>1</x><y>2</y><z>3</z><s a="1" b="2"/></d></r> | <r><s a="1" b="2"/></r> | add:r/s drop:r/d
    <r><a><x>1.0</x></a></r> | <r><b><y>1</y></b></r> | rename:a/x rename:r/a respell:a/x
    <r><i>one</i><i>two</i><i>six</i></r> | <r><i>one</i><j>two</j><i>six</i></r> | rename:r/i
    <r><l><i>a<l><i>b</i></l></i></l></r> | <r><u><i>a<l><i>b</i></l></i></u></r> | rename:r/l
    <p>a <b>bold</b> word</p> | <p>a <strong>bold</strong> word</p> | rename:p/b
    <r a="same"/> | <r b="same"/> | add:/r@b drop:/r@a
    <r xml:lang="en"/> | <r lang="de"/> | rename:/r@xml:lang value:/r@xml:lang
    <r><b><lang>en</lang></b></r> | <r><b lang="en"/></r> | rename:b/lang
    <r n="1.0"/> | <r><n>1</n></r> | rename:/r@n respell:/r@n
    <r n="a&quot;&#10;&lt;"/> | <r><n>a"~&lt;</n></r> | rename:/r@n
    <r n="1"/> | <r><n><x>1</x></n></r> | add:r/n drop:/r@n
    <r n="1"/> | <r><n u="m">1</n></r> | add:r/n@u rename:/r@n
    <r><n u="m">1</n></r> | <r n="1"/> | drop:r/n@u rename:r/n
    <r n="1"/> | <r><n u="m">2</n></r> | add:r/n drop:/r@n
    <r><a>one</a><k/></r> | <r><k/><b>one</b></r> | rename:r/a reorder:/r
    <r xmlns="u"><a><b/></a></r> | <r><a><b/></a></r> | rename:/r
    <r><a k="1"><b/></a></r> | <n:r xmlns:n="u"><n:a k="1"><n:b/><n:c/></n:a></n:r> | add:a/c rename:/r
    <w:r xmlns:w="u"><w:a w:k="1"/></w:r> | <w:r xmlns:w="v"><w:a w:k="1"/></w:r> | rename:/w:r
    <w:r xmlns:w="u"><w:a w:k="1"/></w:r> | <r><a k="1"/></r> | rename:/w:r
    <r xmlns="u"><a/><b/></r> | <r xmlns="v"><a xmlns="u"/><b/></r> | rename:/r
    <r xmlns="u"><a/><b xmlns="v"/></r> | <r xmlns="v"><a/><b/></r> | rename:/r
    <r xmlns="u"><a/><b xmlns="w"/></r> | <r xmlns="v"><a/><b/></r> | rename:/r rename:r/b
    <r><a x="1"/></r> | <r xmlns="u" xmlns:n="u"><a n:x="1"/></r> | rename:/r rename:r/a@x
    <r><a xmlns="u"><b>1</b><b>2</b></a></r> | <r><a xmlns="v"><b>2</b><c/></a></r> | add:a/c drop:a/b rename:r/a
    <r><a xmlns="u"><b>1</b><b>2</b></a></r> | <r><c xmlns="v"><b>1</b><b>2</b></c></r> | rename:r/a
    <r xmlns:p="u"><p:a/></r> | <r><p:a/></r> | rename:r/p:a
    <r><p:a/></r> | <r xmlns:p="u"><p:a/></r> | rename:r/p:a
    <r xmlns:p="u"><t>1</t><p:t>2</p:t></r> | <r><t>1</t><t>2</t></r> | rename:r/p:t
    <r xmlns:p="u"><p:t>2</p:t><t>1</t></r> | <r><t>2</t><t>1</t></r> | rename:r/p:t
"""
WRAPPERS = """
    <r><a>1</a></r> | <c><r><a>1</a></r></c> | wrap:/c
    <c><r><a>1</a></r></c> | <r><a>1</a></r> | unwrap:/c
    <r xmlns="u"><a>1</a></r> | <c xmlns="v"><r><a>1</a></r></c> | rename:/r wrap:/c
    <r><a>1</a><a>2</a><a>3</a></r> | <r><a>1</a><w><a>2</a><a>3</a></w></r> | wrap:r/w
    <r><a>1</a><a>2</a></r> | <r><w><a>1</a></w><w><a>2</a></w></r> | wrap:r/w
    <r><a>1</a></r> | <r><v><w><a>1</a></w></v></r> | wrap:r/v wrap:v/w
    <r><a>1</a><b>2</b></r> | <r><w><b>2</b><a>1</a></w></r> | reorder:/r wrap:r/w
    <r><a>1</a><b>2</b></r> | <r><w><a>1</a><b>2</b><c/></w></r> | add:w/c wrap:r/w
    <r><a>1</a><b>2</b></r> | <w><h>meta</h><r><a>1</a><b>2</b></r></w> | add:w/h wrap:/w
    <p><d><k>a</k><s>b</s></d></p> | <p><k><d><k>a</k><s>b</s></d></k></p> | wrap:p/k
    <s><g f="x"><a>1</a></g></s> | <s><g><g f="x"><a>1</a></g></g></s> | wrap:s/g
    <b>two words<a c=""/>1.0</b> | <a><b>two words<a c=""/>1.0</b></a> | wrap:/a
    <r><a>1</a></r> | <r><w><a>2</a></w></r> | add:r/w drop:r/a
    <r><a>1</a></r> | <r><a>1</a><w><a>1</a></w></r> | add:r/w
    <r><w/></r> | <r/> | drop:r/w
    <p>see <b>the~ dc:title here</b> too</p> | <p>see the~ dc:title here too</p> | unwrap:p/b
    <r><w k="1"><a x="1">1</a><b>2</b><!--c--></w></r> | <r><a>1</a><b>2</b></r> | drop:w/#comment drop:w/a@x unwrap:r/w
    <r><w><a>1</a><b>2</b><c>3</c></w></r> | <r><a>1</a><b>2</b></r> | drop:w/c unwrap:r/w
    <r><w><a>1</a><b>2</b><c>3</c></w></r> | <r><a>1</a></r> | add:r/a drop:r/w
    <r>~ <w>~  <a>1</a>~ </w>~</r> | <r>~ <a>1</a>~</r> | unwrap:r/w
    <r><g><g><a>1</a></g><a>2</a></g></r> | <r><g><a>1</a><a>2</a></g></r> | unwrap:g/g
    <r><g><g><a>1</a><a>2</a><a>3</a></g><b>4</b><c>5</c><c>6</c><c>7</c></g><z/></r> | <r><g><g><a>1</a><a>2</a><a>3</a></g><b>4</b></g></r> | drop:g/c drop:r/z
    <r><d><d>text</d></d></r> | <r><s><d><d>text</d></d></s></r> | wrap:r/s
    <p>un<b>der</b>stand</p> | <p>understand</p> | unwrap:p/b
    <p>a <b>x <i>y</i></b> c</p> | <p>a x <i>y</i> c</p> | unwrap:p/b
    <p>a<b>&#160;</b>c</p> | <p>ac d</p> | drop:p/b value:/p
    <p>a <b>a</b></p> | <p>a </p> | drop:p/b
    <p>one<b>e</b></p> | <p>three</p> | drop:p/b value:/p
    <r><n>Ada</n></r> | <r><n><t>Ada</t></n></r> | wrap:n/t
    <r><v><a>1</a><a>2</a></v></r> | <r><w><a>1</a><a>2</a></w></r> | rename:r/v
"""
MOVES = """
    <r><a><x>1</x></a><b/></r> | <r><a/><b><x>1</x></b></r> | move:a/x
    <r><a><x>1</x></a><b/></r> | <r><a/><b><x>2</x></b></r> | add:b/x drop:a/x
    <r><a><x>1</x></a><b/></r> | <r><a/><b><y>1</y></b></r> | add:b/y drop:a/x
    <r><x k="1"><p>1</p><q>2</q></x><b/></r> | <r><b><x><p>1</p><q>2</q></x></b></r> | drop:r/x@k move:r/x
    <r><m n="1"><x>some text</x></m><m n="2"/></r> | <r><m n="1"/><m n="2"><x>some text</x></m></r> | move:m/x
    <r><a><x>1</x><x>1</x><x>1</x></a><b/></r> | <r><a/><b><x>1</x></b></r> | add:b/x drop:a/x
    <r><e><a><x>1</x></a></e><e><a><x>1</x></a></e></r> | <r><e><a/><x>1</x></e><e><a/><x>1</x></e></r> | move:a/x
    <r><a xmlns="u"><b><x>1</x></b></a></r> | <r><a xmlns="v"><b/><x>1</x></a></r> | move:b/x rename:r/a
    <r><a><x>some  text</x></a><b/></r> | <r><a/><b><x>some text</x></b></r> | blanks:a/x move:a/x
    <r><a xml:space="preserve"><x>some  text</x></a><b/></r> | <r><a xml:space="preserve"/><b><x>some text</x></b></r> | move:a/x value:a/x
    <r><b k="1"><x/></b><b k="2"><x/></b></r> | <r><b><x k="2"/></b></r> | drop:r/b move:r/b@k
    <r k="1"><a/></r> | <r><a k="1"/></r> | move:/r@k
    <r><a k="1"/><a k="1"/></r> | <r k="1"><a/><a/></r> | move:r/a@k
    <r k="1"><a/></r> | <r><a k="2"/></r> | add:r/a@k drop:/r@k
    <r><a k="1"/><b/></r> | <r><a/><b k="1"/></r> | add:r/b@k drop:r/a@k
    <r k="1"><a><b/></a></r> | <r><a><b k="1"/></a></r> | add:a/b@k drop:/r@k
"""
ORDER = """
    <r><a/><b/></r> | <r><b/><a/></r> | reorder:/r
    <r><a>1</a><a>2</a></r> | <r><a>2</a><a>1</a></r> | shuffle:r/a
    <r><a>1.0</a><a>2.0</a></r> | <r><a>2</a><a>1</a></r> | respell:r/a shuffle:r/a
    <r><a>1</a><b/><a>2</a></r> | <r><a>2</a><b/><a>1</a></r> | shuffle:r/a
    <r><a>1</a><a>2</a><b/></r> | <r><b/><a>2</a><a>1</a></r> | reorder:/r shuffle:r/a
    <r><a>1</a><a>2</a><a>3</a></r> | <r><a>3</a><a>1</a></r> | drop:r/a shuffle:r/a
    <r><a>1</a><a>2</a><a>3</a></r> | <r><a>2</a><a>3</a><a>4</a></r> | value:r/a
    <r><a>1</a><a>2</a><a>3</a></r> | <r><a>2</a><a>1</a><a>9</a></r> | value:r/a
    <r><d><x>one</x></d><d><y>two</y></d></r> | <r><d><y>two</y></d><d><x k="1">one</x></d></r> | add:d/x@k shuffle:r/d
    <r><a>1</a><b/><a>2</a></r> | <r><b/><a>1</a></r> | drop:r/a reorder:/r
    <r><a n="1">x</a><a n="2">y</a></r> | <r><a n="1">y</a><a n="2">x</a></r> | value:r/a
    <r><a n="1" k="p">x</a><a n="2" k="q">y</a></r> | <r><a n="1" k="q">y</a><a n="2" k="p">x</a></r> | shuffle:r/a value:r/a@n
"""
UNUSABLE = """
    <r/> | ~ | input:empty
    <r/> | <r/><r/> | input:malformed
    <r | <r/> | input:bad-expected
"""


@pytest.mark.parametrize(
    ("expected", "actual", "wanted"),
    [
        row
        for table in (BLANKS_AND_NOTES, PREFIXES, RENAMES, WRAPPERS, MOVES, ORDER, UNUSABLE)
        for row in rows(table)
    ],
)
def test_what_counts(expected, actual, wanted):
    assert ids(expected, actual) == wanted


@pytest.mark.parametrize(
    ("expected", "actual", "harm"),
    rows("""
    <r><a/><a/><b/></r> | <r><b/><a/><a/></r> | form
    <r><a/><b/><a/></r> | <r><a/><a/><b/></r> | damage
    <r><a/><a/><b/></r> | <r><a/><b/><a/></r> | damage
    <r>x<a/><b/></r> | <r>x<b/><a/></r> | damage
    <r><a/><!--c--><a/><b/></r> | <r><b/><a/><!--c--><a/></r> | form
    """),
)
def test_the_harm_of_a_reorder(expected, actual, harm):
    (finding,) = pair_facts(expected.encode(), actual.encode())["findings"]
    assert (finding["id"], finding["harm"]) == ("reorder:/r", harm)


def test_hard_inputs():
    path = SHARED / "hard-inputs.json"
    if not path.exists():
        pytest.skip("the hard inputs are not beside this checkout")
    cases = json.loads(path.read_bytes())
    found = {case["name"]: ids(case["expected"], case["actual"]) for case in cases}
    assert found == {case["name"]: " ".join(sorted(case["causes"])) for case in cases}
