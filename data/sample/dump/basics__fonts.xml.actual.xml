<song>
  <title font="Garamond">Two Fonts</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="D4" />
    </bar>
  </part>
</song>
