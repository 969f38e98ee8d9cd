# A starter policy for `warrant browse`. After an edit, run `warrant policy apply warrant.yaml`.
#
# On a page that declares a contract, the agent may open things and fill in fields. Each of the
# page's own actions is held until you list it, and so is every step on an ordinary page.
# A page can ask for a review of its own actions, and can never waive one.
version: 1
unknown_tools: review
review_ttl: 15m              # also how long a "no" blocks the same action

tools:
  "page:open": {category: web-moves}       # a click on an object
  "page:navigate": {category: web-moves}   # a link or a tab
  "page:visit": {category: web-moves}      # a URL that an MCP client asks for
  "page:set": {category: web-fields}       # a value for a control

  # List a page's actions by name. The target of each is the page's origin.
  # resolve: {category: tickets}
  # refund:
  #   fields: {amount: sum, currency: currency}
  #   limits: [{amount: 100 USD, over: review}]

budgets:
  pace: {tools: ["*"], per: actor, window: 1m, count: 600, over: block}

rules: |
  @id("unless-held")
  permit (principal, action, resource);

  // Add the origins that you trust to both lists, as in ["https://app.example.com"].

  // What warrant infers of an ordinary page is a guess, and any page can name a button "resolve".
  @id("inferred") @decision("review")
  forbid (principal, action, resource)
  when { context.facts has page && context.facts.page.inferred }
  unless { ["https://app.example.com"].contains(resource.name) };

  @id("new-site") @decision("review")
  forbid (principal, action == Action::"page:visit", resource)
  unless { ["https://app.example.com"].contains(resource.name) };
