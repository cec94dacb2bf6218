// TODO: replace this file with your answer to softmax, from lab 19.
