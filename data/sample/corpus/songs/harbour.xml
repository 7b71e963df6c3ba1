<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Harbour</title>
  <part name="Voice">
    <bar number="1">
      <note pitch="D4">
        <lyric>Boats</lyric>
      </note>
      <note pitch="F4">
        <lyric>come</lyric>
      </note>
    </bar>
    <bar number="2">
      <note pitch="A4">
        <lyric>home</lyric>
      </note>
    </bar>
  </part>
</song>
