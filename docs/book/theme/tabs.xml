<!-- The tabs of the API reference. build.mjs puts them into the layout that Doxygen has by default. -->
<navindex>
  <tab type="user" url="../index.html" title="Lessons and manual"/>
  <tab type="mainpage" title="Overview"/>
  <tab type="namespacelist" title="Namespaces" intro=""/>
  <tab type="classlist" title="Classes" intro=""/>
  <tab type="filelist" title="Headers" intro=""/>
  <tab type="user" url="../index.html?search=+" title="Search"/>
</navindex>
