#include "other_names.hpp"

#include "slips.hpp"

#include <array>

namespace cmdwake::packages {
namespace {

struct OtherName {
  bool pypi;
  std::string_view name;
  std::string_view package;
};

constexpr auto k_other_names = std::to_array<OtherName>({
    {true, "pytorch", "torch"},
    {true, "opencv", "opencv-python"},
    {true, "cv2", "opencv-python"},
    {true, "sklearn", "scikit-learn"},
    {true, "skimage", "scikit-image"},
    {true, "beautifulsoup", "beautifulsoup4"},
    {true, "pil", "pillow"},
    {true, "yaml", "pyyaml"},
    {true, "dateutil", "python-dateutil"},
    {true, "dotenv", "python-dotenv"},
    {true, "openssl", "pyopenssl"},
    {true, "discord", "discord-py"},
    {true, "python-telegram", "python-telegram-bot"},
    {true, "telebot", "pytelegrambotapi"},
    {true, "huggingface", "huggingface-hub"},
    {true, "postgres", "psycopg2"},
    {true, "mongodb", "pymongo"},
    {true, "websocket", "websocket-client"},
    {true, "win32api", "pywin32"},
    {true, "libcurl", "pycurl"},
    {false, "nextjs", "next"},
    {false, "vuejs", "vue"},
    {false, "reactjs", "react"},
    {false, "nuxtjs", "nuxt"},
    {false, "nestjs", "@nestjs/core"},
    {false, "discord", "discord.js"},
    {false, "tailwind", "tailwindcss"},
    {false, "socketio", "socket.io"},
    {false, "solana-web3", "@solana/web3.js"},
});

} // namespace

std::string package_known_as(std::string_view name, bool pypi) {
  for (const auto& other : k_other_names) {
    const bool is_slip =
        words_of(name).size() == words_of(other.name).size() && is_telling_slip(name, other.name);
    if (other.pypi == pypi && (name == other.name || is_slip)) {
      return std::string{other.package};
    }
  }
  return {};
}

} // namespace cmdwake::packages
