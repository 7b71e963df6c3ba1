<?xml version="1.0" encoding="UTF-8"?>
<!-- What the toy library's authors believe. They are wrong about lyric, capo and fingering. -->
<features>
  <feature name="song" support="full"/>
  <feature name="title" support="full">
    <attributes><attribute name="font" support="yes"/></attributes>
  </feature>
  <feature name="credits" support="full"/>
  <feature name="words-by" support="full"/>
  <feature name="music-by" support="full"/>
  <feature name="cover" support="none"/>
  <feature name="part" support="full">
    <attributes><attribute name="name" support="yes"/></attributes>
  </feature>
  <feature name="capo" support="full"/>
  <feature name="bar" support="full">
    <attributes>
      <attribute name="beats" support="yes"/>
      <attribute name="number" support="yes"/>
    </attributes>
  </feature>
  <feature name="note" support="partial">
    <attributes>
      <attribute name="pitch" support="yes"/>
      <attribute name="colour" support="no"/>
    </attributes>
  </feature>
  <feature name="lyric" support="full"/>
  <feature name="fingering" support="none"/>
  <feature name="shape" support="partial">
    <enums><enum><missing>arrowUp</missing></enum></enums>
  </feature>
  <feature name="marks" support="partial">
    <enums><enum><missing>hammerOn</missing><missing>pullOff</missing></enum></enums>
  </feature>
</features>
