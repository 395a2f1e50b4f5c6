"""Facts about the UIT-ViSD4SA corpus of phone reviews."""

from nlp.bundle import Aspect

URL = "https://raw.githubusercontent.com/kimkim00/UIT-ViSD4SA/HEAD/data"
CHECKSUMS = {
    "train.jsonl": "5c958ea9fea7ce200851d8e358596f98f423c6f80850e348772e820cda76c7a3",
    "dev.jsonl": "b6c423509120eaa3e00e650c095fb8f05a55910e72cf6fdf3f7e502f1c5c12d0",
}
TERMS = (
    "UIT-ViSD4SA (Nguyen Thi Thanh et al., PACLIC 2021) is free for research. The authors of its "
    "source corpus, UIT-ViSFD, ask companies to contact them before commercial use."
)
ASPECTS = (
    Aspect("BATTERY", "Pin", "Battery"),
    Aspect("CAMERA", "Camera", "Camera"),
    Aspect("DESIGN", "Thiết kế", "Design"),
    Aspect("FEATURES", "Tính năng", "Features"),
    Aspect("GENERAL", "Tổng thể", "Overall"),
    Aspect("PERFORMANCE", "Hiệu năng", "Performance"),
    Aspect("PRICE", "Giá", "Price"),
    Aspect("SCREEN", "Màn hình", "Screen"),
    Aspect("SER&ACC", "Dịch vụ & phụ kiện", "Service & accessories"),
    Aspect("STORAGE", "Bộ nhớ", "Storage"),
)
