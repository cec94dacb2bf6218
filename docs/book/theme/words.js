// How the search cuts text into words, both for the index and for a query. elasticlunr's own way
// cuts only at spaces, so it takes `CUDA_CHECK(cudaMemcpyAsync(device,` for one word.
elasticlunr.tokenizer = (text) =>
  text
    .toLowerCase()
    // The book has British spelling, and CUDA and many readers have American.
    .replace(/iz(?=[aei])/g, "is")
    .match(/\w+|<<<|>>>/g) ?? [];
