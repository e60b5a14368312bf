"""Saves a tiny Hugging Face model of the kind named, with random weights, as a base to fine-tune."""

import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

kind, prompts, folder = sys.argv[1:]
torch.manual_seed(1)
bpe = Tokenizer(models.BPE())
bpe.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
bpe.decoder = decoders.ByteLevel()
alphabet = pre_tokenizers.ByteLevel.alphabet()
trainer = trainers.BpeTrainer(vocab_size=500, special_tokens=["<|end|>"], initial_alphabet=alphabet)
bpe.train_from_iterator([Path(prompts).read_text(encoding="utf-8")], trainer)
PreTrainedTokenizerFast(tokenizer_object=bpe, eos_token="<|end|>").save_pretrained(folder)
config = AutoConfig.for_model(
    kind,
    vocab_size=512,
    hidden_size=64,
    intermediate_size=128,
    num_hidden_layers=2,
    num_attention_heads=4,
    num_key_value_heads=2,
    head_dim=16,
    initializer_range=0.1,
    bos_token_id=0,
    eos_token_id=0,
)
AutoModelForCausalLM.from_config(config).save_pretrained(folder)
