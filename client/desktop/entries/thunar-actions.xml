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
<action>
	<icon>akin</icon>
	<name>Find Series of Shots</name>
	<unique-id>akin-series</unique-id>
	<command>&quot;@AKIN_WINDOW@&quot; --series -- %F</command>
	<description>Show the bursts and repeated shots in this folder</description>
	<patterns>*</patterns>
	<directories/>
</action>
<action>
	<icon>akin</icon>
	<name>Find Files Not in My Library</name>
	<unique-id>akin-missing</unique-id>
	<command>&quot;@AKIN_WINDOW@&quot; --missing -- %F</command>
	<description>Show what this card or folder holds that the library lacks</description>
	<patterns>*</patterns>
	<directories/>
</action>
