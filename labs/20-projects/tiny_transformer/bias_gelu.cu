// TODO: replace this file with your answer to bias_gelu, from lab 19.
