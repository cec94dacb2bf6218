NVCC ?= nvcc
FLAGS = -O2 -arch=native -Iinclude -DBLOCK_SIZE=128

all: template solution

%.o: %.cu include/course.h
	$(NVCC) $(FLAGS) -c $< -o $@

template solution: %: %.o
	$(NVCC) $(FLAGS) $^ -o $@

clean:
	rm -f template solution *.o
