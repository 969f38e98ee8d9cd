# Embeds the scripts that the page driver runs in the browser.
foreach(name causes declared dom gestures inferred reading roles text unprompted voix world)
  embed(libwarrant wr_page_${name}_script src/browse/page/scripts/${name}.js)
endforeach()
embed(libwarrant wr_page_janitor_script src/browse/page/janitor.sh)
embed(libwarrant wr_page_preferences src/browse/page/preferences.json)
