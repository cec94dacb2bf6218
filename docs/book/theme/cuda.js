// CUDA C++ for highlight.js. Its grammar for C++ reads a whole declaration or launch as one piece,
// and so would miss the CUDA inside. This one looks at a word at a time.
hljs.registerLanguage("cuda", () => {
  const word = (className, ...patterns) => ({ className, begin: `\\b(?:${patterns.join("|")})\\b` });
  const { keyword, literal } = hljs.getLanguage("cpp").keywords;
  const listed = (words) => words.split(" ").map((entry) => entry.split("|")[0]);
  return {
    contains: [
      hljs.C_LINE_COMMENT_MODE,
      hljs.C_BLOCK_COMMENT_MODE,
      { className: "string", begin: /R"([^\s()\\]*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'/ },
      { className: "meta", begin: /#\s*include\s*<[^>\n]*>|#\s*pragma +\w+|#\s*[a-z]+/ },
      { className: "number", begin: /(?:\b\d|\.\d)(?:[eEpP][+-]|[\w.'])*/ },
      { className: "cuda-launch", begin: /<<<|>>>(?=\s*\()/ },
      word("cuda-keyword", "__(?:global|device|host|shared|constant|managed|restrict|forceinline|noinline)__"),
      word("cuda-keyword", "__(?:launch_bounds|grid_constant|maxnreg|align)__"),
      word("cuda-variable", "threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"),
      word(
        "keyword",
        ...listed(keyword),
        "dim3",
        "(?:__)?half2?",
        "\\w+_t",
        "(?:u?(?:char|short|int|long)|float|double)[1-4]",
      ),
      word("literal", ...listed(literal)),
      word(
        "cuda-api",
        "(?:cuda|cublas|curand|atomic)[A-Z]\\w*",
        "curand(?:_\\w+)?",
        "CU(?:DA|BLAS|RAND)_\\w+",
        "__[a-z]\\w*",
      ),
      { className: "cuda-api", begin: /\b(?:cub|thrust|nvcuda|wmma|cuda|cg|cooperative_groups)(?:::\w+)+/ },
      { className: "title", begin: /\b[A-Za-z_]\w*(?=\(|\s*<<<)/ },
    ],
  };
});
