<features>
  <feature><name>bar</name><attributes><attribute>number</attribute></attributes></feature>
  <feature><name>capo</name></feature>
  <feature><name>note</name><attributes><attribute>pitch</attribute></attributes></feature>
  <feature><name>part</name><attributes><attribute>name</attribute></attributes></feature>
  <feature><name>song</name></feature>
  <feature><name>title</name><attributes><attribute>font</attribute></attributes></feature>
</features>
