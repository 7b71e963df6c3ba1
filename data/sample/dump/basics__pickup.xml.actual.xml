<song>
  <title>Pickup</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="G3" />
    </bar>
    <bar number="2">
      <note pitch="C4" />
      <note pitch="E4" />
    </bar>
  </part>
</song>
