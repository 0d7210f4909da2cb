#include "client/meaning/install.hpp"

int main(int argc, char** argv) {
  // tools/fetch-model and docs/meaning.md name the same files.
  const akin::setup::PublishedModel siglip{
      .repository = "google/siglip2-base-patch16-224",
      .revision = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
      .licence = "Apache-2.0",
      .files = {{{"tokenizer.model", 4'241'003,
                  "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"},
                 {"model.safetensors", 1'500'800'904,
                  "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"}}},
      .pack_size = 400'000'000};
  return akin::setup::run(siglip, {argv, argv + argc});
}
