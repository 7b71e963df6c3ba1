<song>
  <title>With a Cover</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="A4" />
      <note pitch="B4" />
    </bar>
  </part>
</song>
