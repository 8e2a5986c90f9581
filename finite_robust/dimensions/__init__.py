"""How rich a hypothesis class is. Each dimension comes with a witness."""
