<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>River</title>
  <part name="Voice">
    <bar>
      <note pitch="G3">
        <lyric>Slow</lyric>
      </note>
    </bar>
    <bar number="2">
      <note pitch="B3">
        <lyric>wa</lyric>
      </note>
      <note pitch="D4">
        <lyric>ter</lyric>
      </note>
    </bar>
  </part>
</song>
