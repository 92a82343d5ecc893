<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/weft/report">
    <file>report.css</file>
  </gresource>
</gresources>
