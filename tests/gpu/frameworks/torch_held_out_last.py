"""Ten PyTorch pairs that were written last, from the user docs alone. Their causes are model-labelled."""

import math
import time

import torch
import torch.nn.functional as F
from torch import nn

STEPS = 24
HALF = {"device": "cuda", "dtype": torch.float16}
BRAIN = {"device": "cuda", "dtype": torch.bfloat16}


def wait_for_storage() -> None:
    """Stands for a blocking read of the next input. It takes under half of a step's time on the GPU."""
    time.sleep(0.003)


def mlp(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in zip(widths, widths[1:]):
        layers += [nn.Linear(inputs, outputs, **HALF), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers[:-1]).eval()


def pair_land_cover_segmentation(faulty: bool) -> None:
    """Trains a convolutional segmenter, and counts the labelled pixels that it gets right."""
    layers: list[nn.Module] = []
    for channels in (8, 128, 128, 128, 128, 128):
        layers += [nn.Conv2d(channels, 128, 3, padding=1, **BRAIN), nn.ReLU(inplace=True)]
    model = nn.Sequential(*layers, nn.Conv2d(128, 8, 1, **BRAIN)).to(memory_format=torch.channels_last)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    images = torch.randint(0, 256, (4, 32, 128, 128, 8), dtype=torch.uint8).pin_memory()
    masks = torch.randint(0, 9, (4, 32, 128, 128), dtype=torch.uint8).pin_memory()
    correct = torch.zeros((), dtype=torch.int64, device="cuda")
    for step in range(STEPS):
        wait_for_storage()
        batch = images[step % 4].to("cuda", non_blocking=True).permute(0, 3, 1, 2).bfloat16() / 255
        labels = masks[step % 4].to("cuda", non_blocking=True).long()
        logits = model(batch)
        loss = F.cross_entropy(logits.float(), labels, ignore_index=8)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        hits = logits.detach().argmax(1) == labels
        labelled = labels != 8
        if faulty:
            correct += hits[labelled].sum()  # cause: host-sync
        else:
            correct += (hits & labelled).sum()
    torch.cuda.synchronize()


def pair_heated_plate_simulation(faulty: bool) -> None:
    """Diffuses heat from an edge whose temperature comes from a log, and guards against divergence."""
    field = torch.rand(8192, 4096, device="cuda")
    stable = torch.ones((), dtype=torch.bool, device="cuda")
    for step in range(STEPS):
        wait_for_storage()
        field[0].fill_(1.0 + math.sin(step / 5))
        for _ in range(6):
            around = field.roll(1, 0) + field.roll(-1, 0) + field.roll(1, 1) + field.roll(-1, 1)
            field.mul_(0.2).add_(around, alpha=0.2)
        peak = field.abs().max()
        if faulty:
            if peak > 1e6:  # cause: host-sync
                raise RuntimeError("the simulation diverged")
        else:
            stable &= peak <= 1e6
    torch.cuda.synchronize()
    if not stable:
        raise RuntimeError("the simulation diverged")


def pair_vector_index_build(faulty: bool) -> None:
    """Assigns shards of embeddings to the lists of an inverted index, and keeps each list's size."""
    lists = 16384
    centroids = torch.randn(lists, 2048, **HALF)
    shard = torch.empty(65536, 2048, **HALF)
    ones = torch.ones(65536, dtype=torch.int64, device="cuda")
    sizes = torch.zeros(lists, dtype=torch.int64, device="cuda")
    assignments = torch.empty(STEPS, 65536, dtype=torch.int64, device="cuda")
    for step in range(STEPS):
        wait_for_storage()
        shard.normal_()
        nearest = torch.cat([(part @ centroids.T).argmax(1) for part in shard.chunk(4)], out=assignments[step])
        if faulty:
            sizes += torch.bincount(nearest, minlength=lists)  # cause: host-sync
        else:
            sizes.index_add_(0, nearest, ones)
    torch.cuda.synchronize()


@torch.no_grad()
def pair_hyperspectral_mineral_map(faulty: bool) -> None:
    """Classifies each pixel's spectrum, while a second stream uploads the next scene."""
    model = mlp(512, 1024, 1024, 1024, 1024, 16)
    scenes = [torch.full((131072, 512), 40 * each + 7, dtype=torch.uint8, pin_memory=not faulty) for each in range(4)]
    slots = [torch.empty(131072, 512, dtype=torch.uint8, device="cuda") for _ in range(2)]
    abundance = torch.zeros(16, device="cuda")
    main, loader = torch.cuda.current_stream(), torch.cuda.Stream()
    consumed = [main.record_event() for _ in slots]
    for step in range(32):
        slot = step % 2
        loader.wait_event(consumed[slot])
        with torch.cuda.stream(loader):
            slots[slot].copy_(scenes[step % 4], non_blocking=True)  # cause: pageable-copy
        main.wait_stream(loader)
        spectra = slots[slot].half().div_(255)
        consumed[slot].record(main)
        abundance += model(spectra).float().softmax(1).mean(0)
    torch.cuda.synchronize()


@torch.no_grad()
def pair_speech_attention_pooling(faulty: bool) -> None:
    """Turns stored frame features into one embedding for each utterance, with a transformer block."""
    project, merge, feed = mlp(1024, 3072), mlp(1024, 1024), mlp(1024, 4096, 1024)
    shape = (32, 1024, 1024)
    features = [torch.full(shape, 0.1 * each, dtype=torch.float16, pin_memory=True) for each in range(1, 4)]
    slots = [torch.empty(shape, **HALF) for _ in range(2)]
    main, loader = torch.cuda.current_stream(), torch.cuda.Stream()
    consumed = [main.record_event() for _ in slots]
    embeddings = []
    for step in range(32):
        slot = step % 2
        if faulty:
            x = features[step % 3].to("cuda", non_blocking=True)  # cause: same-stream
        else:
            loader.wait_event(consumed[slot])
            with torch.cuda.stream(loader):
                x = slots[slot].copy_(features[step % 3], non_blocking=True)
            main.wait_stream(loader)
        q, k, v = project(F.layer_norm(x, (1024,))).view(32, 1024, 3, 16, 64).permute(2, 0, 3, 1, 4).unbind(0)
        x = x + merge(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(shape))
        if not faulty:
            consumed[slot].record(main)
        embeddings.append((x + feed(F.layer_norm(x, (1024,)))).mean(1))
    torch.cuda.synchronize()


def pair_gene_expression_denoiser(faulty: bool) -> None:
    """Trains a denoising autoencoder on a data set that lives on the GPU."""
    model = nn.Sequential(
        nn.Linear(2048, 2048, **BRAIN), nn.GELU(), nn.Linear(2048, 2048, **BRAIN), nn.GELU(),
        nn.Linear(2048, 2048, **BRAIN))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    cells = torch.randn(32768, 2048, **BRAIN)
    total = torch.zeros((), device="cuda")
    for _ in range(STEPS):
        loss = F.mse_loss(model(F.dropout(cells, 0.2)), cells)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        total += loss.detach()
        del loss
        if faulty:
            torch.cuda.empty_cache()  # cause: implicit-sync
    torch.cuda.synchronize()


@torch.no_grad()
def pair_session_gru_scoring(faulty: bool) -> None:
    """Scores browsing sessions with a GRU. A side stream uploads them; the fault is no record_stream."""
    embed = nn.Embedding(20000, 2048, **HALF)
    cell = nn.GRUCell(2048, 2048, **HALF)
    head = mlp(2048, 8)
    sessions = torch.randint(0, 20000, (STEPS, 10, 4096)).pin_memory()
    main, loader = torch.cuda.current_stream(), torch.cuda.Stream()
    scores = []
    for step in range(STEPS):
        with torch.cuda.stream(loader):
            tokens = sessions[step].to("cuda", non_blocking=True)  # cause: race
        main.wait_stream(loader)
        if not faulty:
            tokens.record_stream(main)
        state = torch.zeros(4096, 2048, **HALF)
        for position in range(10):
            state = cell(embed(tokens[position]), state)
        scores.append(head(state))
    torch.cuda.synchronize()


@torch.no_grad()
def pair_two_tower_caption_matching(faulty: bool) -> None:
    """Runs an image tower and a longer text tower in two streams; the fault is no wait for the second."""
    image_tower, text_tower = mlp(1024, 4096, 512), mlp(1024, 4096, 4096, 4096, 4096, 512)
    images, captions = torch.randn(4, 8192, 1024, **HALF), torch.randn(4, 8192, 1024, **HALF)
    main, side = torch.cuda.current_stream(), torch.cuda.Stream()
    matches = []
    for step in range(STEPS):
        side.wait_stream(main)  # Also keeps the side stream from reusing memory that the last step still reads.
        with torch.cuda.stream(side):
            text = F.normalize(text_tower(captions[step % 4]), dim=1)
        picture = F.normalize(image_tower(images[step % 4]), dim=1)
        if not faulty:
            main.wait_stream(side)
        similarity = picture @ text.T  # cause: race
        matches.append(similarity.argmax(1))
    torch.cuda.synchronize()


@torch.no_grad()
def pair_click_through_ranking(faulty: bool) -> None:
    """Ranks candidates whose ids go through pinned staging; the fault refills it before its upload ran."""
    table = nn.Embedding(50000, 256, **HALF)
    model = mlp(1024, 4096, 4096, 4096, 8)
    requests = torch.randint(0, 50000, (STEPS, 8192, 4))
    staging = torch.zeros(1 if faulty else STEPS, 8192, 4, dtype=torch.int64, pin_memory=True)
    scores = []
    for step in range(STEPS):
        buffer = staging[step % len(staging)]
        buffer.copy_(requests[step])  # cause: host-race
        ids = buffer.to("cuda", non_blocking=True)
        scores.append(model(table(ids).flatten(1)).sigmoid())
    torch.cuda.synchronize()


@torch.no_grad()
def pair_pathology_tile_embedding(faulty: bool) -> None:
    """Shrinks and normalises a slide's tiles, then embeds them with a small convolutional network."""
    encoder = nn.Sequential(
        nn.Conv2d(3, 32, 3, 2, 1, **HALF), nn.ReLU(inplace=True),
        nn.Conv2d(32, 128, 3, 2, 1, **HALF), nn.ReLU(inplace=True),
        nn.Conv2d(128, 256, 3, 2, 1, **HALF), nn.ReLU(inplace=True)).eval()
    slides = torch.rand(2, 384, 3, 256, 256, **HALF)
    embeddings = []
    for step in range(STEPS):
        tiles = slides[step % 2]
        if faulty:
            prepared = [F.avg_pool2d(tile, 2).sub_(0.5).div_(0.25) for tile in tiles]  # cause: launch-bound
            batch = torch.stack(prepared)
        else:
            batch = F.avg_pool2d(tiles, 2).sub_(0.5).div_(0.25)
        embeddings.append(encoder(batch).mean((2, 3)))
    torch.cuda.synchronize()
