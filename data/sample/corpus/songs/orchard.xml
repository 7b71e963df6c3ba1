<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title font="Caslon, Serif">Orchard</title>
  <credits>
    <words-by>Anonymous</words-by>
    <music-by>Traditional</music-by>
  </credits>
  <part name="Voice">
    <bar>
      <note pitch="F4">
        <lyric>Ripe</lyric>
      </note>
      <note pitch="A4">
        <lyric>pears</lyric>
      </note>
    </bar>
  </part>
  <part name="Guitar">
    <capo>0</capo>
    <bar number="1">
      <beam>
        <note pitch="F2"/>
        <note pitch="C3"/>
      </beam>
    </bar>
  </part>
  <tempo>96</tempo>
  <remark>Let the last chord ring.</remark>
</song>
