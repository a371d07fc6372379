"""Ten more PyTorch pairs, most of them with copies in a stream of their own.
Their causes are model-labelled."""

import torch

BF16 = torch.bfloat16


def mlp(width: int, depth: int) -> torch.nn.Sequential:
    layers: list[torch.nn.Module] = []
    for _ in range(depth):
        layers += [torch.nn.Linear(width, width, device="cuda", dtype=BF16), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers[:-1])


def noise(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=BF16)


def recorded_events(count: int) -> list[torch.cuda.Event]:
    """Events that come after all that the current stream has been given so far."""
    return [torch.cuda.current_stream().record_event() for _ in range(count)]


def train_step(model: torch.nn.Module, optimizer: torch.optim.Optimizer, batch: torch.Tensor,
               target: torch.Tensor) -> torch.Tensor:
    loss = torch.nn.functional.mse_loss(model(batch), target)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return loss.detach()


def prepare() -> None:
    """Starts cuBLAS and autograd up."""
    model = mlp(256, 2)
    train_step(model, torch.optim.SGD(model.parameters(), lr=1e-3), noise(256, 256), noise(256, 256))
    torch.cuda.synchronize()


def pair_divergence_guard(faulty: bool) -> None:
    """An `if` on a GPU tensor keeps the host from hashing the next batch's features while the GPU trains."""
    steps, rows, fields, buckets = 24, 8192, 4, 8191
    model = mlp(4096, 8)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
    table, target = noise(buckets, 4096 // fields), noise(rows, 4096)
    keys = list(range(rows * fields))
    hashed = [torch.zeros(rows * fields, dtype=torch.int32, pin_memory=True) for _ in range(steps)]
    diverged = torch.zeros((), dtype=torch.bool, device="cuda")
    for step in range(steps):
        features = [(key * 2654435761 + step) % buckets for key in keys]
        hashed[step].copy_(torch.tensor(features, dtype=torch.int32))
        ids = hashed[step].to("cuda", non_blocking=True)
        batch = torch.nn.functional.embedding(ids, table).view(rows, 4096)
        loss = train_step(model, optimizer, batch, target)
        if faulty:
            if torch.isnan(loss):  # cause: host-sync
                break
        else:
            diverged |= torch.isnan(loss)
    torch.cuda.synchronize()


def pair_masked_scores(faulty: bool) -> None:
    """Indexing with a mask waits for the GPU, so the next upload no longer runs beside this step's kernels."""
    model = mlp(4096, 7)
    shard = torch.ones(16384, 4096, dtype=BF16, pin_memory=True)
    buffers = [torch.empty_like(shard, device="cuda") for _ in range(2)]
    total = torch.zeros((), device="cuda")
    main, copier = torch.cuda.current_stream(), torch.cuda.Stream()
    consumed = recorded_events(2)
    with torch.no_grad():
        for step in range(24):
            slot = step % 2
            copier.wait_event(consumed[slot])
            with torch.cuda.stream(copier):
                buffers[slot].copy_(shard, non_blocking=True)
            main.wait_stream(copier)
            scores = model(buffers[slot]).amax(dim=1).float()
            consumed[slot].record(main)
            confident = scores > 0.01
            if faulty:
                kept = scores[confident]  # cause: host-sync
            else:
                kept = scores * confident
            total += kept.sum()
    torch.cuda.synchronize()


def pair_blocking_export(faulty: bool) -> None:
    """Embeddings go to pinned memory in a stream of their own, but without non_blocking the host waits for each."""
    steps, rows = 20, 4096
    model = mlp(4096, 7)
    corpus = noise(rows + steps * 64, 4096)
    index = torch.empty(steps, rows, 4096, device="cuda", dtype=BF16)
    exported = [torch.empty(rows, 4096, dtype=BF16, pin_memory=True) for _ in range(steps)]
    main, copier = torch.cuda.current_stream(), torch.cuda.Stream()
    with torch.no_grad():
        for step in range(steps):
            torch.tanh(model(corpus[step * 64:step * 64 + rows]), out=index[step])
            copier.wait_stream(main)
            with torch.cuda.stream(copier):
                if faulty:
                    exported[step].copy_(index[step])  # cause: host-sync
                else:
                    exported[step].copy_(index[step], non_blocking=True)
    torch.cuda.synchronize()


def pair_pageable_frames(faulty: bool) -> None:
    """A decoder downloads its frames with non_blocking in a second stream, but into memory that is not pinned."""
    steps, rows = 20, 4096
    decoder = mlp(4096, 8)
    latent, drift = noise(rows, 4096), noise(rows, 4096)
    staged = [torch.empty_like(latent) for _ in range(2)]
    frames = [torch.zeros(rows, 4096, dtype=BF16, pin_memory=not faulty) for _ in range(steps)]
    main, copier = torch.cuda.current_stream(), torch.cuda.Stream()
    sent = recorded_events(2)
    with torch.no_grad():
        for step in range(steps):
            slot = step % 2
            decoded = decoder(latent.add_(drift, alpha=0.05))
            main.wait_event(sent[slot])
            torch.sigmoid(decoded, out=staged[slot])
            copier.wait_stream(main)
            with torch.cuda.stream(copier):
                frames[step].copy_(staged[slot], non_blocking=True)  # cause: pageable-copy
            sent[slot].record(copier)
    torch.cuda.synchronize()


def pair_no_prefetch(faulty: bool) -> None:
    """An autoencoder's large pinned batches are uploaded in the stream that trains on them."""
    model = mlp(3072, 3)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
    dataset = [torch.full((16384, 3072), value, dtype=BF16, pin_memory=True) for value in (0.25, 0.75)]
    if faulty:
        for step in range(30):
            batch = dataset[step % 2].to("cuda", non_blocking=True)  # cause: same-stream
            train_step(model, optimizer, batch, batch)
    else:
        buffers = [torch.empty_like(each, device="cuda") for each in dataset]
        main, copier = torch.cuda.current_stream(), torch.cuda.Stream()
        consumed = recorded_events(2)
        for step in range(30):
            slot = step % 2
            copier.wait_event(consumed[slot])
            with torch.cuda.stream(copier):
                buffers[slot].copy_(dataset[slot], non_blocking=True)
            main.wait_stream(copier)
            train_step(model, optimizer, buffers[slot], buffers[slot])
            consumed[slot].record(main)
    torch.cuda.synchronize()


def pair_tidy_memory(faulty: bool) -> None:
    """The cache is emptied after every step, so all activations are freed and allocated again."""
    model = mlp(2048, 6)
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3, momentum=0.9)
    batch, target = noise(16384, 2048), noise(16384, 2048)
    total = torch.zeros((), device="cuda")
    for _ in range(24):
        total += train_step(model, optimizer, batch, target)
        if faulty:
            torch.cuda.empty_cache()  # cause: implicit-sync
    torch.cuda.synchronize()


def pair_gain_per_clip(faulty: bool) -> None:
    """Each of 1,024 audio clips gets its random gain from a launch of its own."""
    model = mlp(8192, 6)
    clips = noise(1024, 8192)
    gains = torch.empty(1024, 1, device="cuda", dtype=BF16)
    samples = list(zip(clips, gains))
    total = torch.zeros(8192, device="cuda")
    with torch.no_grad():
        for _ in range(24):
            gains.uniform_(0.5, 1.5)
            if faulty:
                batch = torch.stack([clip * gain for clip, gain in samples])  # cause: launch-bound torch.cuda.graph
            else:
                batch = clips * gains
            total += model(batch).sum(dim=0)
    torch.cuda.synchronize()


def pair_side_stream_average(faulty: bool) -> None:
    """Predictions under input noise are averaged in a second stream, which does not wait for them."""
    steps = 24
    model = mlp(4096, 8)
    batch = noise(8192, 4096)
    prediction = torch.zeros_like(batch)
    average = torch.zeros(8192, 4096, device="cuda")
    main, side = torch.cuda.current_stream(), torch.cuda.Stream()
    side.wait_stream(main)
    with torch.no_grad():
        for _ in range(steps):
            logits = model(torch.add(batch, torch.randn_like(batch), alpha=0.1))
            main.wait_stream(side)
            torch.sigmoid(logits, out=prediction)
            if not faulty:
                side.wait_stream(main)
            with torch.cuda.stream(side):
                average.add_(prediction, alpha=1 / steps)  # cause: race
    torch.cuda.synchronize()


def pair_recycled_images(faulty: bool) -> None:
    """Without record_stream, a later upload gets the memory of images that the main stream has yet to read."""
    model = mlp(4096, 12)
    dataset = [torch.full((4096, 4096), 40 * shade, dtype=torch.uint8, pin_memory=True) for shade in range(5)]
    total = torch.zeros(4096, device="cuda")
    main, copier = torch.cuda.current_stream(), torch.cuda.Stream()
    with torch.no_grad():
        for step in range(30):
            with torch.cuda.stream(copier):
                images = dataset[step % 5].to("cuda", non_blocking=True)  # cause: race
            main.wait_stream(copier)
            if not faulty:
                images.record_stream(main)
            total += model(images.to(BF16).div_(255)).sum(dim=0)
    torch.cuda.synchronize()


def pair_refilled_tokens(faulty: bool) -> None:
    """The host refills its one pinned buffer of tokens while the last step's upload from it is still queued."""
    steps, rows, vocabulary = 24, 8192, 8000
    model = mlp(4096, 8)
    table = noise(vocabulary, 4096)
    text = torch.randint(vocabulary, (steps, rows))
    staging = [torch.zeros(rows, dtype=torch.int64, pin_memory=True) for _ in range(1 if faulty else steps)]
    total = torch.zeros(4096, device="cuda")
    with torch.no_grad():
        for step in range(steps):
            pinned = staging[step % len(staging)]
            pinned.copy_(text[step])  # cause: host-race torch.cuda.Event
            tokens = pinned.to("cuda", non_blocking=True)
            total += model(torch.nn.functional.embedding(tokens, table)).sum(dim=0)
    torch.cuda.synchronize()
