# Embeds what the web agent tells its model.
embed(libwarrant wr_agent_prompt src/browse/agent/prompt.txt)
