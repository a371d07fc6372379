"""Ten PyTorch pairs that were written after the analysis, without sight of it.
Their causes are model-labelled."""

import time

import torch
from torch import nn
from torch.nn import functional

GPU = "cuda"
STEPS = 20
IMAGES = (80, 3, 256, 256)


def host_io() -> None:
    """Stands for reading a request or writing a log. It takes about half as long as the GPU's step."""
    time.sleep(0.004)


def mlp(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in zip(widths, widths[1:]):
        layers += [nn.Linear(inputs, outputs, device=GPU), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def conv_net() -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs, stride in [(3, 64, 2), (64, 128, 2), (128, 128, 1)]:
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False, device=GPU), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def attend(x: torch.Tensor, project: nn.Module) -> torch.Tensor:
    batch, length, width = x.shape
    query, key, value = project(x).view(batch, length, 3, width // 64, 64).permute(2, 0, 3, 1, 4).unbind()
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(x.shape)


def prepare() -> None:
    # Start cuDNN, cuBLAS, attention, autograd and the optimizer.
    with torch.no_grad():
        conv_net()(torch.randn(IMAGES, device=GPU))
        attend(torch.randn(2, 1024, 1024, device=GPU), mlp(1024, 3072))
    model = mlp(1024, 1280, 16)
    labels = torch.randint(16, (4096,), device=GPU)
    functional.cross_entropy(model(torch.randn(4096, 1024, device=GPU)), labels).backward()
    torch.optim.SGD(model.parameters(), lr=0.01).step()
    # Pinning is slow, so leave some blocks in PyTorch's cache of pinned memory.
    blocks = [torch.empty(size << 20, dtype=torch.uint8, pin_memory=True) for size in (16, 64, 64, 64, 128)]
    del blocks
    torch.cuda.synchronize()
    torch.cuda.empty_cache()


def pair_solver_checks_for_nan(faulty: bool) -> None:
    """An implicit time stepper tests its state with a Python `if` in every step."""
    matrix = torch.randn(4096, 4096, device=GPU).div_(256)
    matrix.diagonal().add_(1)
    state = torch.randn(4096, 2048, device=GPU)
    finite = torch.ones((), dtype=torch.bool, device=GPU)
    for _ in range(STEPS):
        host_io()
        previous = state.clone()
        for _ in range(6):
            state += torch.addmm(previous, matrix, state, alpha=-1)
        good = torch.isfinite(state).all()
        if faulty:
            if not good:  # cause: host-sync
                raise ArithmeticError("the solver diverged")
        else:
            finite &= good
    if not finite:
        raise ArithmeticError("the solver diverged")


def pair_loss_picked_by_mask(faulty: bool) -> None:
    """An evaluation drops the padding with a boolean index, whose size the host must learn."""
    model = nn.Sequential(nn.Embedding(2048, 1024, device=GPU), mlp(1024, 4096, 2048))
    tokens = torch.randint(2048, (STEPS, 16385), device=GPU)
    total = torch.zeros((), device=GPU)
    with torch.no_grad():
        for step in range(STEPS):
            host_io()
            targets = tokens[step, 1:]
            losses = functional.cross_entropy(model(tokens[step, :-1]), targets, reduction="none")
            real = targets != 0
            if faulty:
                kept = losses[real]  # cause: host-sync
            else:
                kept = losses * real
            total += kept.sum()
    torch.cuda.synchronize()


def pair_sampler_uploads_a_scalar(faulty: bool) -> None:
    """A diffusion sampler makes its step size with torch.tensor, a blocking copy that drains the stream."""
    denoiser = mlp(1024, 2560, 2560, 1024)
    sample = torch.randn(16384, 1024, device=GPU)
    with torch.no_grad():
        for step in range(STEPS):
            host_io()
            noise = denoiser(sample)
            size = 0.1 * (1 - step / STEPS)
            if faulty:
                scale = torch.tensor(size, device=GPU)  # cause: host-sync
            else:
                scale = torch.full((), size, device=GPU)
            sample -= scale * noise
    torch.cuda.synchronize()


def pair_attention_empties_the_cache(faulty: bool) -> None:
    """A server gives the allocator's blocks back after every request."""
    project, merge, feed_forward = mlp(1024, 3072), mlp(1024, 1024), mlp(1024, 2560, 1024)
    prompts = torch.randn(16, 1024, 1024, device=GPU)
    answers = torch.empty(STEPS, 16, 1024, device=GPU)
    with torch.no_grad():
        for step in range(STEPS):
            host_io()
            hidden = prompts + merge(attend(functional.layer_norm(prompts, (1024,)), project))
            hidden += feed_forward(functional.layer_norm(hidden, (1024,)))
            torch.mean(hidden, dim=1, out=answers[step])
            del hidden
            if faulty:
                torch.cuda.empty_cache()  # cause: implicit-sync
    torch.cuda.synchronize()


def pair_prefetch_from_pageable_images(faulty: bool) -> None:
    """A conv net has a proper prefetcher, but its images are not pinned."""
    model = conv_net()
    images = torch.empty(IMAGES, pin_memory=not faulty)
    images.numpy().fill(0.5)
    slots = [torch.empty(IMAGES, device=GPU) for _ in range(2)]
    used = [torch.cuda.Event() for _ in slots]
    total = torch.zeros(IMAGES[0], 128, device=GPU)
    main, copying = torch.cuda.current_stream(), torch.cuda.Stream()
    copying.wait_stream(main)
    with torch.no_grad():
        for step in range(STEPS):
            slot = step % 2
            if step >= 2:
                copying.wait_event(used[slot])
            with torch.cuda.stream(copying):
                slots[slot].copy_(images, non_blocking=True)  # cause: pageable-copy
            main.wait_stream(copying)
            total += model(slots[slot])
            used[slot].record(main)
    torch.cuda.synchronize()


def pair_probe_uploads_in_line(faulty: bool) -> None:
    """A classifier trains on stored features, and uploads them in the stream of its kernels."""
    model = mlp(1024, 1280, 16)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    features = torch.empty(32768, 1024, pin_memory=True)
    features.numpy().fill(0.1)
    labels = torch.randint(16, (32768,), device=GPU)
    slots = [torch.empty(32768, 1024, device=GPU) for _ in range(2)]
    used = [torch.cuda.Event() for _ in slots]
    main, copying = torch.cuda.current_stream(), torch.cuda.Stream()
    copying.wait_stream(main)
    for step in range(STEPS):
        slot = step % 2
        if faulty:
            batch = features.to(GPU, non_blocking=True)  # cause: same-stream
        else:
            if step >= 2:
                copying.wait_event(used[slot])
            with torch.cuda.stream(copying):
                batch = slots[slot].copy_(features, non_blocking=True)
            main.wait_stream(copying)
        optimizer.zero_grad()
        functional.cross_entropy(model(batch), labels).backward()
        optimizer.step()
        if not faulty:
            used[slot].record(main)
    torch.cuda.synchronize()


def pair_encoder_downloads_in_line(faulty: bool) -> None:
    """An encoder exports its vectors through a ring of pinned buffers, in the stream of its kernels."""
    encoder = mlp(1024, 1792, 1024)
    documents = torch.randn(16384, 1024, device=GPU)
    ring = [torch.empty(16384, 1024, pin_memory=True) for _ in range(3)]
    arrived = [torch.cuda.Event() for _ in ring]
    in_flight: dict[int, torch.Tensor] = {}
    exported: list[float] = []
    main = torch.cuda.current_stream()
    copying = main if faulty else torch.cuda.Stream()
    with torch.no_grad():
        for step in range(STEPS):
            slot = step % 3
            if step >= 3:
                # Two later steps are queued, so the GPU stays busy through this wait.
                arrived[slot].synchronize()
                exported.append(ring[slot].numpy()[0, 0])
                del in_flight[slot]
            # The result is kept alive until its download has arrived.
            in_flight[slot] = encoder(documents)
            if not faulty:
                copying.wait_stream(main)
            with torch.cuda.stream(copying):
                ring[slot].copy_(in_flight[slot], non_blocking=True)  # cause: same-stream
            arrived[slot].record(copying)
    torch.cuda.synchronize()


def pair_pendulums_one_at_a_time(faulty: bool) -> None:
    """A sweep over 400 strengths of gravity updates each member with its own tiny kernel."""
    members = 400
    angle = torch.rand(members, 131072, device=GPU)
    speed, force = torch.zeros_like(angle), torch.empty_like(angle)
    pulls = [-1e-4 * (member + 1) for member in range(members)]
    column = torch.arange(1, members + 1, device=GPU).mul(-1e-4).unsqueeze(1)
    rows = list(zip(speed.unbind(), force.unbind(), pulls))
    for _ in range(STEPS):
        torch.sin(angle, out=force)
        if faulty:
            for its_speed, its_force, pull in rows:
                its_speed.add_(its_force, alpha=pull)  # cause: launch-bound
        else:
            speed.addcmul_(force, column)
        angle.add_(speed, alpha=0.01)
    torch.cuda.synchronize()


def pair_monitor_does_not_wait(faulty: bool) -> None:
    """A side stream takes statistics of the activations without waiting for them."""
    body, head = mlp(2048, 4096), mlp(4096, 2048)
    state = torch.randn(8192, 2048, device=GPU)
    means = torch.empty(STEPS, 8192, device=GPU)
    main, monitor = torch.cuda.current_stream(), torch.cuda.Stream()
    monitor.wait_stream(main)
    with torch.no_grad():
        for step in range(STEPS):
            hidden = torch.tanh(body(state))
            if not faulty:
                monitor.wait_stream(main)
            with torch.cuda.stream(monitor):
                torch.mean(hidden, dim=1, out=means[step])  # cause: race
            state = head(hidden)
            # After this wait the main stream may reuse the activations' memory.
            main.wait_stream(monitor)
    torch.cuda.synchronize()


def pair_search_forgets_record_stream(faulty: bool) -> None:
    """A side stream uploads queries, and a later upload gets their memory while the main stream still reads it."""
    catalogue = torch.randn(4096, 6144, device=GPU)
    stored = torch.empty(4096, 4096, dtype=torch.uint8, pin_memory=True)
    stored.numpy().fill(7)
    nearest = torch.empty(STEPS, 4096, dtype=torch.int64, device=GPU)
    main, copying = torch.cuda.current_stream(), torch.cuda.Stream()
    for step in range(STEPS):
        with torch.cuda.stream(copying):
            queries = stored.to(GPU, non_blocking=True)  # cause: race
        main.wait_stream(copying)
        if not faulty:
            queries.record_stream(main)
        torch.argmax((queries / 255) @ catalogue, dim=1, out=nearest[step])
    torch.cuda.synchronize()
