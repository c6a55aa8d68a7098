from bots import create_bot

g = create_bot("greedy")


def pick(p):
    return g.choose(p)
