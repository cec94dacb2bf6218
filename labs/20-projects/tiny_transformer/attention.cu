// TODO: replace this file with your answer to attention, from lab 19.
