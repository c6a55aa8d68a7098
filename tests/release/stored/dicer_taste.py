def liked(moves):
    return moves[:3]
