<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Morning</title>
  <part name="Voice">
    <bar number="1">
      <note pitch="C4">
        <lyric>Wake</lyric>
      </note>
      <note pitch="E4">
        <lyric>up</lyric>
      </note>
      <note pitch="G4">
        <lyric>now</lyric>
      </note>
    </bar>
  </part>
</song>
