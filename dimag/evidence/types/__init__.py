"""One file for each type of evidence, named after it. `model.traits` declares them."""
