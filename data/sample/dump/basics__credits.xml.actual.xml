<song>
  <title font="Sans">With Credits</title>
  <credits>
    <music-by>Traditional</music-by>
    <words-by>Anonymous</words-by>
  </credits>
  <part name="Flute">
    <bar number="1">
      <note pitch="C5" />
    </bar>
  </part>
</song>
