def pick(p):
    return p.legal_moves()[0]
