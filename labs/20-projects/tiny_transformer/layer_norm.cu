// TODO: replace this file with your answer to layer_norm, from lab 19.
