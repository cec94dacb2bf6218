"""Trains the model of tiny_transformer on the prose of Markdown files, and writes its weights.

It needs PyTorch. The exercise does not: weights.bin is this script's result. To make your own:

    python train.py weights.bin path/to/labs/[01]*/README.md
"""

import argparse
import math
import re
import struct
import unicodedata
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

FORMAT = 1
ALPHABET = "\n" + "".join(map(chr, range(ord(" "), ord("~") + 1)))
CONTEXT = 128
WIDTH = 64
HEADS = 4
HIDDEN = 256
LAYERS = 4
EPSILON = 1e-5
BATCH = 256
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

# By name, in the order of the file. model.h describes each array.
Weights = dict[str, Tensor]


def paragraphs_of(markdown: str) -> list[str]:
    """Leaves out code blocks, tables, headings, markup and what the alphabet cannot spell."""
    text = re.sub(r"```.*?```|<!--.*?-->", "", markdown, flags=re.DOTALL)
    text = re.sub(r"^(\||#|Previous:|Next:).*$", "", text, flags=re.MULTILINE)
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text)
    text = re.sub(r"^ *(-|\d+\.) ", "\n", text, flags=re.MULTILINE)
    text = re.sub(r"`|(?<! )\*+|\*+(?! )", "", text)
    text = text.replace("\N{MULTIPLICATION SIGN}", "x").replace("\N{MINUS SIGN}", "-")
    text = unicodedata.normalize("NFKD", text)
    text = "".join(letter for letter in text if letter in ALPHABET)
    return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


def tokens_of(text: str) -> Tensor:
    return torch.tensor([ALPHABET.index(letter) for letter in text], device=DEVICE)


def initial_weights() -> Weights:
    def matrix(rows: int, columns: int) -> Tensor:
        return 0.02 * torch.randn(rows, columns)

    def norm(name: str) -> Weights:
        return {f"{name}.gain": torch.ones(WIDTH), f"{name}.bias": torch.zeros(WIDTH)}

    weights = {"tokens": matrix(len(ALPHABET), WIDTH), "positions": matrix(CONTEXT, WIDTH)}
    for layer in range(LAYERS):
        weights |= norm(f"{layer}.attention_norm")
        for name in ("query", "key", "value", "projection"):
            weights[f"{layer}.{name}"] = matrix(WIDTH, WIDTH)
        weights |= norm(f"{layer}.feed_forward_norm")
        weights[f"{layer}.up"] = matrix(WIDTH, HIDDEN)
        weights[f"{layer}.up_bias"] = torch.zeros(HIDDEN)
        weights[f"{layer}.down"] = matrix(HIDDEN, WIDTH)
    weights |= norm("final_norm")
    weights["output"] = matrix(WIDTH, len(ALPHABET))
    return {name: array.to(DEVICE).requires_grad_() for name, array in weights.items()}


def scores_of(weights: Weights, tokens: Tensor, dropout: float = 0.0) -> Tensor:
    """For a batch of texts, the scores of the token that follows each position."""

    def norm(x: Tensor, name: str) -> Tensor:
        gain, bias = weights[f"{name}.gain"], weights[f"{name}.bias"]
        return functional.layer_norm(x, (WIDTH,), gain, bias, EPSILON)

    x = functional.embedding(tokens, weights["tokens"]) + weights["positions"][: tokens.shape[1]]
    for layer in range(LAYERS):
        h = norm(x, f"{layer}.attention_norm")
        q, k, v = (
            (h @ weights[f"{layer}.{name}"]).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for name in ("query", "key", "value")
        )
        h = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        h = h.transpose(1, 2).flatten(2)
        x = x + functional.dropout(h @ weights[f"{layer}.projection"], dropout)
        h = norm(x, f"{layer}.feed_forward_norm")
        h = functional.gelu(h @ weights[f"{layer}.up"] + weights[f"{layer}.up_bias"])
        x = x + functional.dropout(h @ weights[f"{layer}.down"], dropout)
    return norm(x, "final_norm") @ weights["output"]


def loss_on(weights: Weights, text: Tensor, dropout: float = 0.0) -> Tensor:
    """The cross-entropy for each character, in nats, on random pieces of the text."""
    starts = torch.randint(len(text) - CONTEXT, (BATCH, 1), device=DEVICE)
    pieces = text[starts + torch.arange(CONTEXT + 1, device=DEVICE)]
    scores = scores_of(weights, pieces[:, :-1], dropout)
    return functional.cross_entropy(scores.flatten(0, 1), pieces[:, 1:].flatten())


def train(text: Tensor, held_out: Tensor, steps: int, dropout: float) -> Weights:
    weights = initial_weights()
    arrays = list(weights.values())
    groups = [
        {"params": [array for array in arrays if array.dim() == 2], "weight_decay": 0.1},
        {"params": [array for array in arrays if array.dim() == 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=DEVICE == "cuda")
    for step in range(1, steps + 1):
        # The learning rate rises for 100 steps, and then falls to 0 along a cosine.
        for group in optimiser.param_groups:
            group["lr"] = 0.006 * min(step / 100, (1 + math.cos(math.pi * step / steps)) / 2)
        optimiser.zero_grad()
        loss_on(weights, text, dropout).backward()
        torch.nn.utils.clip_grad_norm_(arrays, 1.0)
        optimiser.step()
        if step % 250 == 0 or step == steps:
            with torch.no_grad():
                seen, unseen = loss_on(weights, text).item(), loss_on(weights, held_out).item()
            print(f"step {step}: loss {seen:.3f}, and {unseen:.3f} on held-out text", flush=True)
    return {name: array.detach() for name, array in weights.items()}


def continued(weights: Weights, text: str) -> str:
    """Adds the most likely character until the context is full."""
    while len(text) < CONTEXT:
        text += ALPHABET[int(scores_of(weights, tokens_of(text)[None])[0, -1].argmax())]
    return text


def file_of(weights: Weights) -> bytes:
    header = struct.pack("<7i", FORMAT, len(ALPHABET), CONTEXT, WIDTH, HEADS, HIDDEN, LAYERS)
    values = torch.cat([array.flatten() for array in weights.values()]).tolist()
    return b"TINY" + header + ALPHABET.encode() + struct.pack(f"<{len(values)}f", *values)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains the model of tiny_transformer.")
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("lessons", type=Path, nargs="+", help="the Markdown files to learn from")
    parser.add_argument("--steps", type=int, default=2500)
    parser.add_argument("--dropout", type=float, default=0.1)
    arguments = parser.parse_args()
    if arguments.weights.suffix == ".md":
        parser.error(f"{arguments.weights} would be overwritten: name the weights file first")
    try:
        lessons = [path.read_text(encoding="utf-8") for path in arguments.lessons]
    except (OSError, UnicodeDecodeError) as error:
        parser.error(f"a lesson cannot be read: {error}")

    paragraphs = [paragraph for lesson in lessons for paragraph in paragraphs_of(lesson)]
    held_out = "\n".join(paragraphs[::20])
    del paragraphs[::20]
    text = "\n".join(paragraphs)
    if min(len(text), len(held_out)) <= CONTEXT:
        parser.error("the lessons have too little prose to learn from")
    print(f"{len(text)} characters to learn from, and {len(held_out)} held out")

    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    weights = train(tokens_of(text), tokens_of(held_out), arguments.steps, arguments.dropout)
    arguments.weights.write_bytes(file_of(weights))
    # In full precision, this is the text that the CUDA program should write too.
    torch.set_float32_matmul_precision("highest")
    for prompt in ("Each thread ", "A kernel ", "The GPU ", "Shared memory "):
        print(continued(weights, prompt))


if __name__ == "__main__":
    main()
