// State the whole task here. This starter is blank, so the learner also writes main.
//
//   echo FACTOR | ./program INPUT OUTPUT
//
// Read the numbers in INPUT, multiply each by FACTOR in a kernel, and write them to OUTPUT. Then
// print how many there were, as in "3 numbers". If INPUT cannot be read, say so on stderr, and
// end with a status that is not 0. numbers.h reads and writes the files.
