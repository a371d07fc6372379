"""Plain training of well-known models. frameworks.py says how to read this."""
from typing import Callable

import torch
from torchvision.models import resnet50
from transformers import GPT2Config, GPT2LMHeadModel

STEPS = 8


def training_step(model: torch.nn.Module, loss: Callable[[], torch.Tensor]) -> Callable[[], None]:
    optimizer = torch.optim.AdamW(model.parameters())

    def step() -> None:
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()

    return step


def resnet_step() -> Callable[[], None]:
    with torch.device("cuda"):
        model = resnet50()
        images, labels = torch.randn(64, 3, 224, 224), torch.randint(1000, (64,))
    return training_step(model, lambda: torch.nn.functional.cross_entropy(model(images), labels))


def gpt2_step() -> Callable[[], None]:
    with torch.device("cuda"):
        model = GPT2LMHeadModel(GPT2Config())
        tokens = torch.randint(50257, (8, 512))
    return training_step(model, lambda: model(tokens, labels=tokens).loss)


def train(step: Callable[[], None]) -> None:
    for _ in range(STEPS):
        step()
    torch.cuda.synchronize()


def healthy_resnet() -> None:
    train(resnet_step())


def healthy_gpt2() -> None:
    train(gpt2_step())
