<song>
  <title>Guitar Octet</title>
  <part name="Guitar 1">
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 2">
    <capo>2</capo>
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 3">
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 4">
    <capo>5</capo>
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 5">
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 6">
    <capo>3</capo>
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 7">
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
  <part name="Guitar 8">
    <capo>7</capo>
    <bar number="1">
      <note pitch="E3" />
    </bar>
  </part>
</song>
