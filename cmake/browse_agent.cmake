# Embeds what the web agent tells its model, and the demo's board.
embed(libwarrant wr_agent_prompt src/browse/agent/prompt.txt)
embed(libwarrant wr_agent_priors_prompt src/browse/agent/priors_prompt.txt)
embed(libwarrant wr_agent_program_prompt src/browse/agent/program_prompt.txt)
embed(libwarrant wr_agent_program_tool src/browse/agent/program_tool.json)

embed(libwarrant wr_demo_board_html src/browse/demo/board.html)
embed(libwarrant wr_demo_board_css src/browse/demo/board.css)
embed(libwarrant wr_demo_board_js src/browse/demo/board.js)
embed(libwarrant wr_demo_tickets src/browse/demo/tickets.json)
embed(libwarrant wr_demo_listed_tools src/browse/demo/listed_tools.yaml)
