"""What games for one player share: solving, results and reviews."""
