# Embeds what the web agent tells its model.
embed(libwarrant wr_agent_prompt src/browse/agent/prompt.txt)
embed(libwarrant wr_agent_priors_prompt src/browse/agent/priors_prompt.txt)
embed(libwarrant wr_agent_program_prompt src/browse/agent/program_prompt.txt)
embed(libwarrant wr_agent_program_tool src/browse/agent/program_tool.json)
