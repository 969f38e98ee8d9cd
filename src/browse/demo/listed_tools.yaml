  resolve: {category: tickets}
  add_note: {category: tickets}
  assign: {category: tickets}
