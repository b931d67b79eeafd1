<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="stone" tilewidth="16" tileheight="16" spacing="2" margin="2" tilecount="2" columns="2">
 <image source="../../turns/sheet.png" width="38" height="20"/>
 <tile id="0" type="sentry">
  <properties>
   <property name="speed" type="float" value="10"/>
   <property name="rest" type="float" value="11"/>
  </properties>
 </tile>
</tileset>
