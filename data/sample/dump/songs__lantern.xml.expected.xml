<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Lantern</title>
  <credits>
    <words-by>Anonymous</words-by>
    <music-by>Traditional</music-by>
  </credits>
  <part name="Voice">
    <bar number="1">
      <note pitch="E4">
        <lyric>Hold</lyric>
      </note>
      <note pitch="G4">
        <lyric>it</lyric>
      </note>
      <note pitch="B4">
        <lyric>high</lyric>
      </note>
    </bar>
  </part>
</song>
