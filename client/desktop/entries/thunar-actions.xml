<action>
	<icon>akin</icon>
	<name>Find Similar Images</name>
	<unique-id>akin-similar</unique-id>
	<command>&quot;@AKIN_WINDOW@&quot; -- %F</command>
	<description>Show the pictures that look like this one</description>
	<patterns>*</patterns>
	<image-files/>
</action>
<action>
	<icon>akin</icon>
	<name>Find Duplicate Images</name>
	<unique-id>akin-duplicates</unique-id>
	<command>&quot;@AKIN_WINDOW@&quot; --dupes -- %F</command>
	<description>Show the pictures that are in this folder more than once</description>
	<patterns>*</patterns>
	<directories/>
</action>
