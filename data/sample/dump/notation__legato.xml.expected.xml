<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Legato</title>
  <part name="Guitar">
    <capo>2</capo>
    <bar number="1">
      <note pitch="E3">
        <marks>
          <accent/>
          <hammer-on/>
        </marks>
      </note>
      <note pitch="G3">
        <marks>
          <pull-off/>
        </marks>
      </note>
    </bar>
  </part>
</song>
