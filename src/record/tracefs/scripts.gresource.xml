<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/weft/record">
    <file>describe.sh</file>
    <file>remote.sh</file>
  </gresource>
</gresources>
